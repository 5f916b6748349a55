//go:build interop

package interop

import (
	"testing"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
	"github.com/corral-cache/corral/tests/internal/script"
)

func TestRecordingsStayTrue(t *testing.T) {
	replay(t, proc.Redis, "../testdata/redis")
	replay(t, proc.Valkey, "../testdata/valkey")
}

func TestBinaryMatchesRecordings(t *testing.T) {
	replay(t, corral, "../testdata/redis", "../testdata/valkey", "../testdata/redisbloom")
}

func replay(t *testing.T, program func() (proc.Program, error), dirs ...string) {
	scripts, err := script.Load(dirs...)
	if err != nil {
		t.Fatal(err)
	}
	target := script.Target{Addr: fixture.Process(t, program).Addr}
	script.Replay(t, scripts, func(*testing.T) script.Target { return target })
}
