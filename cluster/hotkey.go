package cluster

import (
	"sync/atomic"

	"github.com/corral-cache/corral/store"
)

// A hotKey is a key that has copies, or would if it were written less.
type hotKey struct {
	db     int
	name   string
	copies int
	pinned bool // spread explicitly

	// snapshot is taken under the key's lock, and read under none.
	snapshot  atomic.Pointer[store.Snapshot]
	copyable  atomic.Bool // the last try at a snapshot succeeded
	suspended atomic.Bool
	retired   atomic.Bool
	writes    atomic.Int64 // since the last review
}

func newHotKey(db int, name string, copies int, pinned bool) *hotKey {
	return &hotKey{db: db, name: name, copies: copies, pinned: pinned}
}

func (k *hotKey) serving() bool { return k != nil && k.copies > 0 && !k.suspended.Load() }

// inUse returns the number of copies to report. k may be nil.
func (k *hotKey) inUse() int {
	if k.serving() && (k.pinned || k.copyable.Load()) {
		return k.copies
	}
	return 0
}

// refresh takes a snapshot if there is none. tx holds the key's shard.
func (k *hotKey) refresh(tx *store.Tx, key *store.Key, b *budget) {
	if k.snapshot.Load() != nil {
		return
	}
	snapshot := tx.Snapshot(key, b.take)
	k.copyable.Store(snapshot != nil)
	k.snapshot.Store(snapshot)
	// Either retire's drop comes after the store above, or this sees its flag.
	if k.retired.Load() {
		k.drop(b)
	}
}

func (k *hotKey) drop(b *budget) {
	if snapshot := k.snapshot.Swap(nil); snapshot != nil {
		b.left.Add(snapshot.Size())
	}
}

func (k *hotKey) suspend(suspended bool, b *budget) {
	k.suspended.Store(suspended)
	if suspended {
		k.drop(b)
	}
}

// retire is for a key that is leaving the set.
func (k *hotKey) retire(b *budget) {
	k.retired.Store(true)
	k.drop(b)
}

// A budget bounds the bytes in snapshots.
type budget struct {
	total int64
	left  atomic.Int64
}

func (b *budget) take(size int64) bool {
	for left := b.left.Load(); left >= size; left = b.left.Load() {
		if b.left.CompareAndSwap(left, left-size) {
			return true
		}
	}
	return false
}
