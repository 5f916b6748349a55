package store

import (
	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/entry"
	"github.com/corral-cache/corral/store/internal/index"
)

// A Tx reads and changes the keys of the shards that it holds, at one instant.
// Its changes take effect at once: there is isolation and no rollback. It may
// be begun again after it has ended, and is not safe for concurrent use.
//
// An entry that is gone does not exist for any method.
type Tx struct {
	store *Store
	held  ShardSet
	now   int64

	// Uncounted keeps reads out of the hit and miss counts.
	Uncounted bool
}

// NewTx returns a transaction that has not begun, at the present instant.
func (s *Store) NewTx() Tx { return Tx{store: s, now: s.clock.Now().UnixMilli()} }

// Tick moves the transaction's instant up to the present. Reading the clock
// costs as much as a lookup, so a run of quick commands shares one reading.
func (tx *Tx) Tick() { tx.now = tx.store.clock.Now().UnixMilli() }

// Begin locks the shards, in ascending order so that no two transactions can
// wait for each other. If it has to wait, it also ticks.
func (tx *Tx) Begin(shards ShardSet) {
	tx.held = shards
	waited := false
	for set := shards; set != 0; set = set.rest() {
		if mu := &tx.store.shards[set.lowest()].mu; !mu.TryLock() {
			mu.Lock()
			waited = true
		}
	}
	if waited {
		tx.Tick()
	}
}

// End unlocks the shards.
func (tx *Tx) End() {
	for set := tx.held; set != 0; set = set.rest() {
		tx.store.shards[set.lowest()].mu.Unlock()
	}
	tx.held = 0
}

// Now returns the transaction's instant, in Unix milliseconds.
func (tx *Tx) Now() int64 { return tx.now }

func (tx *Tx) shardOf(key *Key) *shard {
	if tx.held&key.Shard() == 0 {
		panic("store: the transaction does not hold the key's shard")
	}
	return &tx.store.shards[key.shard]
}

func (tx *Tx) allShards() []shard {
	if tx.held != tx.store.AllShards() {
		panic("store: the transaction does not hold every shard")
	}
	return tx.store.shards
}

// Get returns the key's entry, fresh or stale, and counts a hit or a miss.
func (tx *Tx) Get(key *Key) Entry {
	sh := tx.shardOf(key)
	var block entry.Entry
	if key.snapshot != nil {
		block = key.snapshot.entry.block
	} else {
		block, _ = tx.find(sh, key, expiry.Stale)
	}
	switch {
	case tx.Uncounted:
	case block == nil:
		sh.counts.Misses++
	default:
		sh.counts.Hits++
	}
	return Entry{block}
}

// Peek is [Tx.Get] with no side effect.
func (tx *Tx) Peek(key *Key) Entry {
	block, _ := tx.shardOf(key).tables[key.DB].find(key)
	if e := (Entry{block}); e.Phase(tx.now) != expiry.Gone {
		return e
	}
	return Entry{}
}

// find returns the key's entry, unless that is past the oldest phase of use to
// the caller. Then it expires the entry.
func (tx *Tx) find(sh *shard, key *Key, oldest expiry.Phase) (entry.Entry, index.Slot) {
	t := sh.tables[key.DB]
	block, slot := t.find(key)
	if block == nil || !block.Timed() || block.Phase(tx.now) >= oldest {
		return block, slot
	}
	// The key's name may be part of the block, so the feed hears first.
	tx.changed(sh, Expired, key)
	t.remove(block, slot)
	sh.counts.Expired++
	return nil, index.Slot{}
}
