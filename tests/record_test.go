package tests

import (
	"flag"
	"os"
	"testing"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
	"github.com/corral-cache/corral/tests/internal/script"
)

var record = flag.Bool("record", false, "rewrite the scripts' replies from $REDIS_SERVER and $VALKEY_SERVER")

func recordAll(t *testing.T) {
	recordScripts(t, "testdata/redis", fixture.Process(t, proc.Redis))
	recordScripts(t, "testdata/valkey", fixture.Process(t, proc.Valkey))
}

func recordScripts(t *testing.T, dir string, reference *proc.Server) {
	scripts, err := script.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range scripts {
		if err := s.Record(script.Target{Addr: reference.Addr}); err != nil {
			t.Errorf("%s is left as it was:\n%v", s.Path, err)
			continue
		}
		if err := os.WriteFile(s.Path, []byte(s.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
