package main

import (
	"io"
	"strings"
	"testing"
)

func TestDrillNamesAWrongArgument(t *testing.T) {
	tests := map[string]string{
		"drill blizzard":                  `no scenario is called "blizzard": choose from stampede, stale-set,`,
		"drill stampede avalanche":        `unexpected argument "avalanche"`,
		"drill --jsn":                     "-jsn (see corral drill --help)",
		"drill hot-key --jsn":             "-jsn (see corral drill hot-key --help)",
		"drill --addr=":                   "--addr is empty",
		"drill --addr 127.0.0.1 hot-key":  "must be host:port",
		"drill hot-key --addr 127.0.0.1":  "must be host:port",
		"drill --addr http://127.0.0.1:0": "invalid URL scheme",
		"--max-loads 5 drill":             "--max-loads is the server's flag",
	}
	for args, want := range tests {
		app := newApp()
		app.Writer, app.ErrWriter = io.Discard, io.Discard
		err := app.RunContext(t.Context(), strings.Fields("corral "+args))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("corral %s: got %v, want %q", args, err, want)
		}
	}
}
