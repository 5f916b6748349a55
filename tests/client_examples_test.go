package tests

import (
	"os"
	"strings"
	"testing"
)

func TestManualShowsTheClientExamplesThatAreRun(t *testing.T) {
	manual, err := os.ReadFile("../docs/clients.md")
	if err != nil {
		t.Fatal(err)
	}
	for language, file := range map[string]string{
		"js":     "interop/testdata/clients/cached.cjs",
		"python": "interop/testdata/clients/cached.py",
	} {
		example, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(manual), "```"+language+"\n"+string(example)+"```\n") {
			t.Errorf("the %s block of docs/clients.md differs from tests/%s", language, file)
		}
	}
}
