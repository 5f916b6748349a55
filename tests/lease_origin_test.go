package tests

import (
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/corral-cache/corral/tests/internal/wire"
)

// origin is a database of one row, whose content is its version.
type origin struct {
	version atomic.Int64
	// invalidated is the highest version whose DEL has been acknowledged.
	invalidated atomic.Int64
	loading     atomic.Bool
}

// Both promises at once, under invalidations that come faster than loads: no
// two loads overlap, and no read is older than the last acknowledged DEL.
func TestReadersNeverSeeAnInvalidatedVersion(t *testing.T) {
	const readers, versions = 8, 1000
	s := newScene(t)
	var row origin
	var reading sync.WaitGroup
	for range readers {
		reader := s.dial()
		reading.Go(func() {
			for done := false; !done && !t.Failed(); {
				done = row.invalidated.Load() == versions
				if err := row.readThrough(reader.Conn); err != nil {
					t.Error(err)
				}
			}
		})
	}
	defer reading.Wait()

	for range versions {
		version := row.version.Add(1)
		s.admin.Must("DEL k")
		row.invalidated.Store(version)
	}
}

func (o *origin) readThrough(cache *wire.Conn) error {
	floor := o.invalidated.Load()
	reply, err := cache.Do("LEASE.GET", "k", "WAIT", "5000")
	if err != nil {
		return err
	}
	got := outcomeOf(reply)
	if got.status == "miss" {
		return o.load(cache, got.token)
	}
	if version, err := strconv.ParseInt(got.value, 10, 64); err != nil || got.status != "hit" || version < floor {
		return fmt.Errorf("got %v after version %d was acknowledged", reply, floor)
	}
	return nil
}

func (o *origin) load(cache *wire.Conn, token string) error {
	if o.loading.Swap(true) {
		return fmt.Errorf("token %s was granted during another load", token)
	}
	version := o.version.Load()
	// A round trip stands for the query, and leaves room for a DEL.
	if _, err := cache.Do("PING"); err != nil {
		return err
	}
	o.loading.Store(false)
	_, err := cache.Do("LEASE.SET", "k", token, strconv.FormatInt(version, 10), "EX", "60")
	return err
}
