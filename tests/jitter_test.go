package tests

import (
	"maps"
	"slices"
	"testing"
)

// A script can bound a random TTL but cannot tell that it varies.
func TestJitterSpansItsRange(t *testing.T) {
	client := newScene(t).admin
	for name, write := range map[string]func(){
		"SET": func() { client.Must("SET k v PX 1000 JITTER 3") },
		"LEASE.SET": func() {
			client.Must("DEL k")
			client.Expect("LEASE.SET k "+tokenOf(t, client.Must("LEASE.GET k"))+" v PX 1000 JITTER 3", "1")
		},
	} {
		// These draws miss one of four values with a chance of about 1e-24.
		seen := map[string]bool{}
		for range 200 {
			write()
			seen[client.Must("PTTL k").Text] = true
		}
		if got, want := slices.Sorted(maps.Keys(seen)), []string{"1000", "1001", "1002", "1003"}; !slices.Equal(got, want) {
			t.Errorf("%s gave TTLs of %v, want %v", name, got, want)
		}
	}
}
