package store

import (
	"bytes"
	"strconv"
	"testing"
	"time"

	"github.com/corral-cache/corral/expiry"
)

const testDatabases = 3

// A fixture is a store on a manual clock.
type fixture struct {
	*Store
	t     *testing.T
	clock *expiry.ManualClock
}

func newFixture(t *testing.T, shards int) *fixture {
	t.Helper()
	clock := expiry.NewManualClock(time.UnixMilli(1_800_000_000_000))
	s := New(Options{Clock: clock, Shards: shards, Databases: testDatabases, LeaseBytes: 1 << 20})
	t.Cleanup(func() {
		if s.Close(); s.pool.Held() != 0 {
			t.Errorf("%d bytes are held after Close", s.pool.Held())
		}
	})
	return &fixture{s, t, clock}
}

// do runs work in a transaction over every shard.
func (f *fixture) do(work func(tx *Tx)) {
	tx := f.NewTx()
	tx.Begin(f.AllShards())
	defer tx.End()
	work(&tx)
}

func (f *fixture) key(db int, name string) *Key {
	key := new(Key)
	f.Locate(key, db, []byte(name))
	return key
}

func (f *fixture) must(err error) {
	if err != nil {
		f.t.Helper()
		f.t.Fatal(err)
	}
}

func (f *fixture) now() int64 { return f.clock.Now().UnixMilli() }

func (f *fixture) pass(millis int64) { f.clock.Advance(time.Duration(millis) * time.Millisecond) }

// ttl returns the lifetime of an ordinary key.
func (f *fixture) ttl(millis int64) expiry.Lifetime {
	return expiry.Lifetime{Deadline: f.now() + millis}
}

// graced returns the lifetime of a cache entry.
func (f *fixture) graced(ttl, grace int64) expiry.Lifetime {
	return expiry.Lifetime{Deadline: f.now() + ttl, TTL: ttl, Grace: grace}
}

// numbered returns the value of size bytes that populate gives key number i.
func numbered(i, size int) []byte { return bytes.Repeat([]byte{byte(i)}, size) }

// populate writes the keys "0", "1" and so on to database 0.
func (f *fixture) populate(keys, size int, life expiry.Lifetime) {
	f.do(func(tx *Tx) {
		for i := range keys {
			f.must(tx.Put(f.key(0, strconv.Itoa(i)), String, numbered(i, size), life))
		}
	})
}

func (f *fixture) stats() (stats Stats) {
	f.do(func(tx *Tx) { stats = tx.Stats() })
	return stats
}

func (f *fixture) keys() (n int) {
	f.do(func(tx *Tx) { n = tx.Len(0) })
	return n
}

func (f *fixture) maintain(rounds int) {
	for rounds > 0 {
		if f.Maintain() {
			rounds--
		}
	}
}
