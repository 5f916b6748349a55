package tests

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/corral-cache/corral/tests/internal/harness"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

// eachSharding runs a test with keys spread over shards and with all keys in
// one, which a client must not be able to tell apart.
func eachSharding(t *testing.T, test func(*testing.T, harness.Settings)) {
	t.Run("default shards", func(t *testing.T) { test(t, nil) })
	t.Run("one shard", func(t *testing.T) { test(t, harness.Settings{"shards": "1"}) })
}
