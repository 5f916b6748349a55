package server

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func portOf(listener net.Listener) string { return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port) }

// startOnAnyPort tries again if something else takes the port first.
func startOnAnyPort(t *testing.T, settings ...string) (*fixture, error) {
	for {
		probe := tcp(t)
		must(t, probe.Close())
		f, err := tryStart(t, nil, append(settings, "port", portOf(probe))...)
		if !errors.Is(err, syscall.EADDRINUSE) {
			return f, err
		}
	}
}

func TestListensOnLoopbackByDefault(t *testing.T) {
	f, err := startOnAnyPort(t, "http", ":0")
	must(t, err)
	for _, listener := range f.listeners {
		if addr := listener.Addr().(*net.TCPAddr); !addr.IP.IsLoopback() {
			t.Fatalf("listening on %v", addr)
		}
		dial(t, listener.Addr()).call("PING\r\n", pong)
	}
	if addr := f.HTTPAddr().(*net.TCPAddr); !addr.IP.IsLoopback() {
		t.Errorf("serving HTTP on %v", addr)
	}
}

func TestOnlyAnOptionalAddressMayBeMissing(t *testing.T) {
	const missing = "::ffff:127.0.0.1" // No IPv6 socket can have it.
	if _, err := startOnAnyPort(t, "bind", "127.0.0.1 "+missing); err == nil {
		t.Error("started without an address that is required")
	}
	f, err := startOnAnyPort(t, "bind", "-"+missing+" 127.0.0.1")
	must(t, err)
	f.connect()
}

func TestTakenPortStopsTheStart(t *testing.T) {
	taken := tcp(t)
	defer taken.Close()
	for _, settings := range [][]string{
		{"port", portOf(taken)},
		{"port", portOf(taken), "bind", "-127.0.0.1"},
		{"http", taken.Addr().String()},
	} {
		given := tcp(t)
		if _, err := tryStart(t, []net.Listener{given}, settings...); !errors.Is(err, syscall.EADDRINUSE) {
			t.Errorf("%q: got %v", settings, err)
		}
		if err := given.Close(); !errors.Is(err, net.ErrClosed) {
			t.Errorf("%q: the other listener was left open", settings)
		}
	}
}

func TestNothingToListenOn(t *testing.T) {
	if _, err := tryStart(t, nil); err == nil || !strings.Contains(err.Error(), "nothing to listen on") {
		t.Errorf("got %v", err)
	}
}

func TestUnixSocketHasItsModeAndIsRemoved(t *testing.T) {
	path := socketPath(t)
	f := start(t, nil, "unixsocket", path, "unixsocketperm", "660")
	f.connect()
	info, err := os.Stat(path)
	must(t, err)
	if mode := info.Mode().Perm(); mode != 0o660 {
		t.Errorf("mode %o", mode)
	}
	must(t, f.Close())
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after Close: %v", err)
	}
}

func TestStaleUnixSocketIsReplaced(t *testing.T) {
	dead := unixSocket(t).(*net.UnixListener)
	dead.SetUnlinkOnClose(false)
	must(t, dead.Close())
	start(t, nil, "unixsocket", dead.Addr().String()).connect()
}

func TestUnixSocketReplacesNothingElse(t *testing.T) {
	live, file := socketPath(t), socketPath(t)
	owner := start(t, nil, "unixsocket", live)
	must(t, os.WriteFile(file, []byte("precious"), 0o600))
	for _, path := range []string{live, file} {
		if _, err := tryStart(t, nil, "unixsocket", path); !errors.Is(err, syscall.EADDRINUSE) {
			t.Errorf("got %v", err)
		}
	}
	owner.connect()
	if text, err := os.ReadFile(file); string(text) != "precious" {
		t.Errorf("the file holds %q, error %v", text, err)
	}
}
