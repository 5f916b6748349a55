package store

import (
	"strconv"
	"testing"

	"github.com/corral-cache/corral/expiry"
)

func TestScanVisitsStableKeysOnceAsOthersComeAndGo(t *testing.T) {
	const stable, passing = 300, 6000
	for _, shards := range []int{1, 3} {
		f := newFixture(t, shards)
		f.populate(stable, 1, expiry.Lifetime{})
		visits := make(map[string]int)
		for calls, cursor := 0, uint64(0); calls == 0 || cursor != 0; calls++ {
			f.do(func(tx *Tx) {
				cursor = tx.Scan(0, cursor, 100, func(name []byte, _ Entry) { visits[string(name)]++ })
				if calls%4 == 0 {
					for i := range passing {
						f.must(tx.Put(f.key(0, "passing"+strconv.Itoa(i)), String, nil, f.ttl(1)))
					}
				}
			})
			f.pass(1)
			f.maintain(1)
		}
		for i := range stable {
			if n := visits[strconv.Itoa(i)]; n != 1 {
				t.Errorf("%d shards: key %d was visited %d times", shards, i, n)
			}
		}
	}
}

func TestScanEndsAtACursorPastTheLastShard(t *testing.T) {
	f := newFixture(t, 2)
	f.populate(10, 1, expiry.Lifetime{})
	f.do(func(tx *Tx) {
		if next := tx.Scan(0, ^uint64(0), 10, func(name []byte, _ Entry) { t.Errorf("visited %q", name) }); next != 0 {
			t.Errorf("got cursor %d, want 0", next)
		}
	})
}

func TestRandomKeyPassesOverExpiredKeys(t *testing.T) {
	f := newFixture(t, 4)
	f.populate(50, 1, f.ttl(1))
	f.populate(1, 1, expiry.Lifetime{})
	f.pass(2)
	f.do(func(tx *Tx) {
		if got := tx.RandomKey(0); string(got) != "0" {
			t.Errorf("got %q, want the one live key", got)
		}
	})
}
