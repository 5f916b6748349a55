//go:build interop

package interop

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
)

// startPostgres runs an empty PostgreSQL on loopback until the test ends, and
// returns a pool of so many connections to it.
func startPostgres(t *testing.T, connections int) *pgxpool.Pool {
	t.Helper()
	postgres, err := proc.Find("PostgreSQL (install it, or set POSTGRES)", required(t, "POSTGRES"))
	if err != nil {
		t.Fatal(err)
	}
	dir, owner := postgresHome(t)
	command := func(path string, args ...string) *exec.Cmd {
		cmd := exec.Command(path, append([]string{"-D", "data"}, args...)...)
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: owner}
		return cmd
	}
	initdb := filepath.Join(filepath.Dir(postgres.Path), "initdb")
	output(t, command(initdb, "--username", "corral", "--auth", "trust", "--no-locale", "--no-sync"))

	port := unusedPort(t)
	server := command(postgres.Path, "-h", "127.0.0.1", "-p", strconv.Itoa(port), "-k", "",
		"--fsync=off", "--shared_preload_libraries=pg_stat_statements", "--log_min_messages=fatal")
	server.Stderr = t.Output()
	dismiss, err := proc.StartGuarded(server)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		defer dismiss()
		_ = server.Process.Signal(syscall.SIGINT) // If it is gone already, Wait says how.
		if err := server.Wait(); err != nil {
			t.Errorf("PostgreSQL: %v", err)
		}
	})

	pool, err := pgxpool.New(t.Context(), fmt.Sprintf("postgres://corral@127.0.0.1:%d/postgres?sslmode=disable&pool_max_conns=%d", port, connections))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	fixture.Eventually(t, "PostgreSQL to start", func() bool { return pool.Ping(t.Context()) == nil })
	return pool
}

// postgresHome makes a directory for the server. PostgreSQL refuses to run as
// root, so for root it also returns the user who owns the directory.
func postgresHome(t *testing.T) (dir string, owner *syscall.Credential) {
	t.Helper()
	dir, err := os.MkdirTemp("", "corral-postgres") //nolint:usetesting // Another user cannot enter TempDir's parent.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	if os.Geteuid() != 0 {
		return dir, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		t.Fatal(err)
	}
	owner = new(syscall.Credential)
	if _, err := fmt.Sscan(nobody.Uid+" "+nobody.Gid, &owner.Uid, &owner.Gid); err != nil {
		t.Fatal(err)
	}
	if err := os.Chown(dir, int(owner.Uid), int(owner.Gid)); err != nil {
		t.Fatal(err)
	}
	return dir, owner
}

func unusedPort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
