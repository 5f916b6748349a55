package tests

import (
	"testing"

	"github.com/corral-cache/corral/tests/internal/harness"
	"github.com/corral-cache/corral/tests/internal/script"
)

func TestScripts(t *testing.T) {
	if *record {
		recordAll(t)
		return
	}
	scripts, err := script.Load("testdata/redis", "testdata/valkey", "testdata/redisbloom", "testdata/corral")
	if err != nil {
		t.Fatal(err)
	}
	eachSharding(t, func(t *testing.T, settings harness.Settings) {
		script.Replay(t, scripts, func(t *testing.T) script.Target {
			server := harness.Start(t, settings)
			return script.Target{Addr: server.Addr, Advance: server.Advance}
		})
	})
}
