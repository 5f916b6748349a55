package tests

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
	"github.com/corral-cache/corral/tests/internal/wire"
)

func TestBinary(t *testing.T) {
	corral, err := proc.BuildCorral(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Run("stops on SIGINT", func(t *testing.T) { testCleanStop(t, corral, syscall.SIGINT) })
	t.Run("stops on SIGTERM", func(t *testing.T) { testCleanStop(t, corral, syscall.SIGTERM) })
	for _, flags := range []string{"--no-such-flag 1", "--port sixty", "--port 70000", "--databases 0"} {
		t.Run("refuses "+flags, func(t *testing.T) { testRefusal(t, corral, strings.Fields(flags)) })
	}
}

// run starts the binary on a socket of its own, and kills it if it outstays
// the test or a generous limit.
func run(t *testing.T, corral proc.Program, flags ...string) (cmd *exec.Cmd, socket string, output *bytes.Buffer) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	socket, output = fixture.SocketPath(t), new(bytes.Buffer)
	cmd = exec.CommandContext(ctx, corral.Path, append([]string{"--unixsocket", socket}, flags...)...)
	cmd.Stdout, cmd.Stderr = output, output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd, socket, output
}

// testCleanStop signals a server that has an idle client and a parked one,
// neither of which may hold it up.
func testCleanStop(t *testing.T, corral proc.Program, signal os.Signal) {
	cmd, socket, output := run(t, corral, "--port", "0")
	fixture.Eventually(t, "the server to listen", func() bool {
		conn, err := wire.Dial(socket, wire.RESP2)
		return err == nil && conn.Close() == nil
	})
	idle, parked := fixture.Dial(t, socket, wire.RESP2), fixture.Dial(t, socket, wire.RESP2)
	idle.Must("LEASE.GET k LEASE 3600000")
	parked.Begin("LEASE.GET k WAIT 3600000")
	awaitParked(t, idle, 1)

	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if _, err := os.Stat(socket); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the socket's file was left behind (%v)", err)
	}
}

func testRefusal(t *testing.T, corral proc.Program, flags []string) {
	if flags[0] != "--port" {
		// Should the flag be accepted, the default port may be someone else's.
		flags = append(flags, "--port", "0")
	}
	cmd, _, output := run(t, corral, flags...)
	var exit *exec.ExitError
	if err := cmd.Wait(); !errors.As(err, &exit) || !exit.Exited() {
		t.Fatalf("got %v, want a failing exit status\n%s", err, output)
	}
	name := strings.TrimPrefix(flags[0], "--")
	if message := output.String(); !strings.Contains(message, name) || strings.Contains(message, "panic") {
		t.Errorf("want a message about %s, got\n%s", name, message)
	}
}
