//go:build interop

package interop

import (
	"log"
	"os"
	"sync"
	"testing"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
)

// corral returns the binary, which is built when it is first needed.
var corral func() (proc.Program, error)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "corral-interop")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	corral = sync.OnceValues(func() (proc.Program, error) { return proc.BuildCorral(dir) })
	m.Run()
}

// eachServer runs a test on the peers too, which shows that it asks of Corral
// only what they do.
func eachServer(t *testing.T, test func(*testing.T, *proc.Server), args ...string) {
	t.Run("Redis", func(t *testing.T) { test(t, fixture.Process(t, proc.Redis, args...)) })
	t.Run("Valkey", func(t *testing.T) { test(t, fixture.Process(t, proc.Valkey, args...)) })
	t.Run("Corral", func(t *testing.T) { test(t, fixture.Process(t, corral, args...)) })
}
