package store

import (
	"bytes"
	"hash/maphash"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/entry"
	"github.com/corral-cache/corral/store/internal/index"
	"github.com/corral-cache/corral/store/internal/memory"
)

// A table holds the entries of one database in one shard. It knows nothing of
// time, leases or the feed.
//
// Its entries carry no database number, so flushing or swapping a database
// only moves pointers, and scanning one never walks another's keys.
type table struct {
	index index.Index
	arena *memory.Arena
	store *Store

	timed int
	// deadlineSum is allowed to wrap: what is read from it is a sum of TTLs.
	deadlineSum int64

	freed index.Position // how far a flushed table has been freed
}

// So many bytes of an entry are prefetched for its key, and for its value. The
// processor finds the rest of a longer value by itself.
const (
	keyPrefetch   = 64
	valuePrefetch = 256
)

// farDeadline caps a deadline's share of deadlineSum. It is in the year 2109.
const farDeadline = 1 << 42

func newTable(s *Store, arena *memory.Arena) (*table, error) {
	t := &table{arena: arena, store: s}
	var err error
	if t.index, err = index.New(&s.pool, t); err != nil {
		return nil, err
	}
	return t, nil
}

// Prefetch implements [index.Records].
func (t *table) Prefetch(ref memory.Ref) { t.arena.Prefetch(ref, keyPrefetch) }

// Describe implements [index.Records].
func (t *table) Describe(ref memory.Ref) (hash uint64, due int64) {
	block := t.entry(ref)
	return maphash.Bytes(t.store.seed, block.Key()), block.Lifetime().GoneAt()
}

func (t *table) entry(ref memory.Ref) entry.Entry { return t.arena.Block(ref) }

// find returns the key's entry and its slot, or a nil entry. t may be nil.
func (t *table) find(key *Key) (entry.Entry, index.Slot) {
	if t == nil {
		return nil, index.Slot{}
	}
	var block entry.Entry
	slot, found := t.index.Find(key.hash, func(ref memory.Ref) bool {
		block = t.entry(ref)
		return bytes.Equal(block.Key(), key.Name)
	})
	if !found {
		return nil, slot
	}
	return block, slot
}

// A draft is an entry to be written.
type draft struct {
	kind Type
	// prefix is the start of the value, and may be part of the old entry.
	prefix []byte
	// size is the value's length. What follows the prefix is zeros.
	size int
	life expiry.Lifetime
}

// write stores d under key, in place of old if that is not nil. It reuses old's
// block if the size class is the same.
func (t *table) write(key *Key, old entry.Entry, slot index.Slot, d *draft) (entry.Entry, error) {
	size := entry.Size(len(key.Name), d.size, d.life)
	if old != nil && memory.BlockSize(size) == len(old) {
		t.tally(old, -1)
		t.fill(old, key, d, false)
		t.index.Update(slot, slot.Ref(), d.life.GoneAt())
		return old, nil
	}
	ref, err := t.arena.Alloc(size)
	if err != nil {
		return nil, err
	}
	if old == nil {
		if err := t.index.Insert(key.hash, ref, d.life.GoneAt()); err != nil {
			t.arena.Free(ref)
			return nil, err
		}
	}
	block := t.entry(ref)
	t.fill(block, key, d, memory.ArrivesZeroed(size))
	if old != nil {
		t.tally(old, -1)
		t.arena.Free(slot.Ref())
		t.index.Update(slot, ref, d.life.GoneAt())
	}
	return block, nil
}

func (t *table) fill(block entry.Entry, key *Key, d *draft, zeroed bool) {
	block.Write(uint8(d.kind), key.Name, d.prefix, d.size, d.life)
	if d.size > len(d.prefix) && !zeroed {
		clear(block.Value()[len(d.prefix):])
	}
	t.tally(block, +1)
}

func (t *table) remove(block entry.Entry, slot index.Slot) {
	t.tally(block, -1)
	t.arena.Free(slot.Ref())
	t.index.Remove(slot)
}

// tally counts an entry's deadline in or out.
func (t *table) tally(block entry.Entry, sign int) {
	if block.Timed() {
		t.timed += sign
		t.deadlineSum += int64(sign) * min(block.Deadline(), farDeadline)
		if block.IsCacheEntry() {
			t.store.spreader.Count(block.Lifetime(), int32(sign))
		}
	}
}
