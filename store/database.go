package store

import (
	"math"
	"math/rand/v2"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/index"
	"github.com/corral-cache/corral/store/internal/memory"
)

// The methods in this file work on a whole database, and need every shard.

// Len returns the number of keys. As in Redis, that includes those which have
// expired and are yet to be swept.
func (tx *Tx) Len(db int) (keys int) {
	shards := tx.allShards()
	for i := range shards {
		keys += shards[i].len(db)
	}
	return keys
}

func (sh *shard) len(db int) int {
	if t := sh.tables[db]; t != nil {
		return t.index.Len()
	}
	return 0
}

// Scan visits about count keys from cursor on, and returns the cursor to go on
// from, or 0 at the end. From 0 back to 0, it visits exactly once each key that
// exists throughout. A cursor is a shard's number above a position in its
// index, so it is below 2^38. visit must not change the store.
func (tx *Tx) Scan(db int, cursor uint64, count int, visit func(name []byte, e Entry)) (next uint64) {
	shards := tx.allShards()
	number, position := cursor/uint64(index.End), index.Position(cursor)%index.End
	// The index is sparse only between a mass deletion and the next sweep.
	steps := max(min(count, math.MaxInt/10)*10, 1<<14)
	for ; number < uint64(len(shards)); number, position = number+1, 0 {
		t := shards[number].tables[db]
		for t != nil && t.index.Len() > 0 && position < index.End {
			if count <= 0 || steps == 0 {
				return number*uint64(index.End) + uint64(position)
			}
			steps--
			position = t.index.Scan(position, func(ref memory.Ref) {
				count--
				if e := (Entry{t.entry(ref)}); e.Phase(tx.now) != expiry.Gone {
					visit(e.block.Key(), e)
				}
			})
		}
	}
	return 0
}

// RandomKey returns the name of a key, or nil if there is none.
func (tx *Tx) RandomKey(db int) []byte {
	shards := tx.allShards()
	for keys := tx.Len(db); keys > 0; keys-- {
		i := 0
		for n := rand.N(keys); n >= shards[i].len(db); i++ {
			n -= shards[i].len(db)
		}
		t := shards[i].tables[db]
		ref := t.index.Random()
		if block := t.entry(ref); block.Phase(tx.now) != expiry.Gone {
			return block.Key()
		}
		tx.reap(&shards[i], db, ref)
	}
	return nil
}

// Flush empties a database at once. The memory is freed by [Tx.FreeFlushed], or
// else in the background.
func (tx *Tx) Flush(db int) {
	shards := tx.allShards()
	for i := range shards {
		if sh := &shards[i]; sh.tables[db] != nil {
			sh.flushed = append(sh.flushed, sh.tables[db])
			sh.tables[db] = nil
		}
	}
	tx.changedDB(Flushed, db)
}

// FreeFlushed frees the memory of the databases that have been flushed.
func (tx *Tx) FreeFlushed() {
	shards := tx.allShards()
	for i := range shards {
		shards[i].freeFlushed(math.MaxInt)
	}
}

// Swap exchanges the contents of two databases.
func (tx *Tx) Swap(a, b int) {
	shards := tx.allShards()
	for i := range shards {
		sh := &shards[i]
		sh.tables[a], sh.tables[b] = sh.tables[b], sh.tables[a]
	}
	tx.changedDB(Swapped, a)
	tx.changedDB(Swapped, b)
}
