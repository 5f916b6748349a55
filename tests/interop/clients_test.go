//go:build interop

package interop

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/corral-cache/corral/tests/internal/harness"
	"github.com/corral-cache/corral/tests/internal/wire"
)

func TestNodeRedisExample(t *testing.T) {
	required(t, "NODE_REDIS")
	testExample(t, "node", "testdata/clients/cached.test.cjs")
}

func TestRedisPyExample(t *testing.T) {
	testExample(t, required(t, "REDIS_PY_PYTHON"), "-B", "testdata/clients/cached_test.py")
}

// testExample runs a client's own tests of an example in docs/clients.md. The
// server's time stands still, so no lease or back-off ends under them.
func testExample(t *testing.T, interpreter string, args ...string) {
	for _, protocol := range wire.Protocols() {
		t.Run(protocol.String(), func(t *testing.T) {
			server := harness.Start(t, nil)
			ctx, cancel := context.WithTimeout(t.Context(), toolPatience)
			defer cancel()
			cmd := exec.CommandContext(ctx, interpreter, args...)
			cmd.Env = append(os.Environ(), "CORRAL_URL=redis://"+server.Addr, fmt.Sprintf("RESP=%d", int(protocol)))
			t.Log(output(t, cmd))
		})
	}
}

func required(t *testing.T, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		t.Fatalf("%s is not set: run through make interop", variable)
	}
	return value
}
