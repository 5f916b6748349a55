//go:build interop

package interop

import (
	"context"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/corral-cache/corral/tests/internal/proc"
)

// toolPatience ends a tool that waits for a reply that never comes.
const toolPatience = 30 * time.Second

// tool prepares one of Redis's programs to talk to a server. It gets a home of
// its own, so that the user's settings and history stay out of it.
func tool(t *testing.T, name string, server *proc.Server, args ...string) *exec.Cmd {
	t.Helper()
	path, err := proc.Tool(name)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), toolPatience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, path, append([]string{"-h", "127.0.0.1", "-p", strconv.Itoa(server.Port)}, args...)...)
	cmd.Env = []string{"HOME=" + t.TempDir(), "TERM=xterm"}
	return cmd
}

// output runs a tool that must succeed, and returns both its streams.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, printed)
	}
	return string(printed)
}
