// Package store holds the keyspace: shards of entries outside the Go heap,
// the transactions that read and change them, and the feed of those changes.
//
// A key belongs to one shard, and one mutex guards all that the shard owns: an
// arena of entries, an index for each database in use, and the keys' leases.
// Everything goes through a [Tx], which holds the shards that it was begun with.
package store

import (
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/lease"
	"github.com/corral-cache/corral/store/internal/index"
	"github.com/corral-cache/corral/store/internal/memory"
)

// MaxShards is the number of shards that a [ShardSet] can name.
const MaxShards = 64

// ErrOutOfMemory means that the system refused the memory for a write. The key
// is as it was.
var ErrOutOfMemory = memory.ErrExhausted

// Options configures a store.
type Options struct {
	Clock expiry.Clock
	// Shards is from 1 to MaxShards.
	Shards    int
	Databases int
	// LeaseBytes bounds the memory for leases and negative entries.
	LeaseBytes int64
}

// A Store is safe for concurrent use.
type Store struct {
	shards    []shard
	seed      maphash.Seed
	clock     expiry.Clock
	listeners []Listener
	hints     []atomic.Pointer[index.Hint] // by database and shard
	spreader  *expiry.Spreader

	_      cpu.CacheLinePad // The fields above are read by every command.
	pool   memory.Pool
	upkeep upkeep
}

type shard struct {
	mu     sync.Mutex
	tables []*table // by database; nil until written to
	leases *lease.Table
	counts Counts
	arena  memory.Arena

	// lag is the longest that the sweeper took to reach an entry that was gone,
	// in this second and the last.
	lag     [2]int64
	flushed []*table // detached, with entries still to free
	_       cpu.CacheLinePad
}

// New returns an empty store. Its owner calls [Store.Maintain] regularly.
func New(options Options) *Store {
	s := &Store{shards: make([]shard, options.Shards), seed: maphash.MakeSeed(), clock: options.Clock, spreader: new(expiry.Spreader)}
	s.hints = make([]atomic.Pointer[index.Hint], options.Databases*MaxShards)
	for i := range s.shards {
		s.shards[i] = shard{
			tables: make([]*table, options.Databases),
			leases: lease.NewTable(options.LeaseBytes / int64(options.Shards)),
			arena:  memory.NewArena(&s.pool),
		}
	}
	return s
}

// Close frees the store's memory. Nothing may be using it.
func (s *Store) Close() {
	for i := range s.shards {
		sh := &s.shards[i]
		for t := range sh.allTables() {
			t.index.Close()
		}
		clear(sh.tables)
		sh.flushed = nil
		sh.arena.Close()
	}
	s.pool.Close()
}

// allTables yields the tables that hold memory, flushed ones too.
func (sh *shard) allTables() iter.Seq[*table] {
	return func(yield func(*table) bool) {
		for _, t := range slices.Concat(sh.tables, sh.flushed) {
			if t != nil && !yield(t) {
				return
			}
		}
	}
}

// A ShardSet has a bit for each shard in it.
type ShardSet uint64

// Shards returns the number of shards.
func (s *Store) Shards() int { return len(s.shards) }

// AllShards returns the set of all the store's shards.
func (s *Store) AllShards() ShardSet { return ^ShardSet(0) >> (MaxShards - len(s.shards)) }

func (set ShardSet) lowest() int    { return bits.TrailingZeros64(uint64(set)) }
func (set ShardSet) rest() ShardSet { return set & (set - 1) }
