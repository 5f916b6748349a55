//go:build interop

package interop

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
	"github.com/corral-cache/corral/tests/internal/wire"
)

// Proxies and cluster clients route by this table, and ACLs grant by it.
func TestCommandTableMatchesPeers(t *testing.T) {
	ours := fixture.Process(t, corral)
	redis, valkey := fixture.Process(t, proc.Redis), fixture.Process(t, proc.Valkey)
	for _, protocol := range wire.Protocols() {
		t.Run(protocol.String(), func(t *testing.T) {
			// Valkey is the reference only for what Redis lacks.
			reference := fixture.Dial(t, valkey.Addr, protocol).Commands()
			maps.Copy(reference, fixture.Dial(t, redis.Addr, protocol).Commands())

			table := fixture.Dial(t, ours.Addr, protocol).Commands()
			if len(table) == 0 {
				t.Fatal("COMMAND is empty")
			}
			for _, name := range slices.Sorted(maps.Keys(table)) {
				want, isShared := reference[name]
				switch {
				case isShared && fmt.Sprint(table[name]) != fmt.Sprint(want):
					t.Errorf("%s:\n got %+v\nwant %+v", name, table[name], want)
				case !isShared && !isExtension(name):
					t.Errorf("%s is unknown to the peers and in none of Corral's own families", name)
				}
			}
		})
	}
}

// isExtension reports whether a command is named as FAMILY.VERB, like a module's.
func isExtension(name string) bool {
	return strings.Contains(name, ".")
}
