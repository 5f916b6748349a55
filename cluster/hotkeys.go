// Package cluster decides where a read of a key is served. It finds the hot
// keys by sampling, and spreads their reads over copies on other shards.
//
// A key's copies share one snapshot of its entry, which never changes: each
// copy is a shard that serves those bytes in the key's stead. A write drops the
// snapshot before it unlocks the key, so none is readable once the write is
// acknowledged. The next read goes to the original and takes a new one.
package cluster

import (
	"fmt"
	"maps"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/corral-cache/corral/store"
)

const (
	// window is how often the hot keys are chosen, in milliseconds. A key is
	// found within two of them.
	window = 300
	// A hot key has at least one in hotShare of all reads, so there are no more
	// than that many.
	hotShare = 100
	// Each write costs a snapshot, which takes about this many reads to repay.
	readsPerWrite = 20

	// MaxPinned is the number of keys that can be spread explicitly.
	MaxPinned = 1024
)

// ErrTooManyPinned means that MaxPinned keys are spread explicitly already.
var ErrTooManyPinned = fmt.Errorf("no more than %d keys can be spread", MaxPinned)

// HotKeys is safe for concurrent use.
type HotKeys struct {
	store  *store.Store
	shards int
	set    atomic.Pointer[hotSet] // nil if empty; replaced, never changed
	budget budget

	changing sync.Mutex // held while set is being replaced
	detector detector
}

type hotSet struct {
	byID   map[uint64]*hotKey
	pinned int
}

// find returns nil if the key is not in the set, which may be nil too.
func (set *hotSet) find(key *store.Key) *hotKey {
	if set == nil {
		return nil
	}
	if k := set.byID[idOf(key.DB, key.Hash())]; k != nil && k.name == string(key.Name) {
		return k
	}
	return nil
}

// New returns the hot keys of s, whose snapshots may take maxBytes. Its owner
// calls [HotKeys.Review] regularly.
func New(s *store.Store, maxBytes, now int64) *HotKeys {
	h := &HotKeys{store: s, shards: s.Shards(), detector: newDetector(now)}
	h.budget.left.Store(maxBytes)
	h.budget.total = maxBytes
	s.Listen(h.changed)
	return h
}

// changed drops the snapshots that a change makes out of date.
func (h *HotKeys) changed(change store.Change) {
	set := h.set.Load()
	switch {
	case set == nil:
	case change.Kind == store.Flushed || change.Kind == store.Swapped:
		for _, k := range set.byID {
			if k.db == change.DB {
				k.drop(&h.budget)
			}
		}
	default:
		if k := set.byID[idOf(change.DB, change.Hash)]; k != nil {
			k.writes.Add(1)
			k.drop(&h.budget)
		}
	}
}

// edit replaces the set by what change makes of a copy of it.
func (h *HotKeys) edit(change func(keys map[uint64]*hotKey)) {
	h.changing.Lock()
	defer h.changing.Unlock()
	set, before := &hotSet{byID: make(map[uint64]*hotKey)}, h.keys()
	maps.Copy(set.byID, before)
	change(set.byID)
	for id, k := range before {
		if set.byID[id] != k {
			k.retire(&h.budget)
		}
	}
	if set.pinned = countPinned(set.byID); len(set.byID) == 0 {
		set = nil
	}
	h.set.Store(set)
}

func (h *HotKeys) keys() map[uint64]*hotKey {
	if set := h.set.Load(); set != nil {
		return set.byID
	}
	return nil
}

func countPinned(keys map[uint64]*hotKey) (pinned int) {
	for _, k := range keys {
		if k.pinned {
			pinned++
		}
	}
	return pinned
}

// Review gives copies to the keys that are read at least threshold times a
// second, and takes them from those that have cooled to half of that or are
// written too often. A threshold of 0 gives none.
func (h *HotKeys) Review(now, threshold int64) {
	frequent, ended := h.detector.endWindow(now, window, 2*hotShare)
	if !ended || len(frequent) == 0 && h.set.Load() == nil {
		return
	}
	h.edit(func(keys map[uint64]*hotKey) {
		still := make(map[uint64]bool)
		for _, seen := range frequent {
			k := keys[seen.id]
			switch {
			case threshold == 0 || k != nil && k.pinned:
			case k == nil && seen.rate >= threshold && seen.share*hotShare >= 1:
				keys[seen.id], still[seen.id] = newHotKey(seen.db, seen.name, h.automaticCopies(), false), true
			case k != nil && 2*seen.rate >= threshold:
				// It stays in the set, so that its writes are still counted.
				still[seen.id] = true
				k.suspend(k.writes.Swap(0)*readsPerWrite > seen.reads, &h.budget)
			}
		}
		maps.DeleteFunc(keys, func(id uint64, k *hotKey) bool { return !k.pinned && !still[id] })
	})
}

// automaticCopies is enough that two cores seldom want the same one.
func (h *HotKeys) automaticCopies() int { return min(4*runtime.GOMAXPROCS(0), h.shards-1) }

// Spread keeps so many copies of a key, up to the number of shards, until it is
// called with 0. tx holds the key's shard.
func (h *HotKeys) Spread(tx *store.Tx, key *store.Key, copies int) (err error) {
	id := idOf(key.DB, key.Hash())
	h.edit(func(keys map[uint64]*hotKey) {
		switch old := keys[id]; {
		case copies == 0:
			delete(keys, id)
		case (old == nil || !old.pinned) && countPinned(keys) >= MaxPinned:
			err = ErrTooManyPinned
		default:
			keys[id] = newHotKey(key.DB, string(key.Name), copies, true)
			keys[id].refresh(tx, key, &h.budget)
		}
	})
	return err
}

// Replicas returns the shard of each of a key's copies.
func (h *HotKeys) Replicas(key *store.Key) []int {
	shards := make([]int, h.set.Load().find(key).inUse())
	for i := range shards {
		shards[i] = h.shardOf(key, i)
	}
	return shards
}

// shardOf places copies on the shards after the original's, which is used last.
func (h *HotKeys) shardOf(key *store.Key, replica int) int {
	return (key.ShardNumber() + 1 + replica) % h.shards
}

// Stats counts the keys that have copies.
type Stats struct {
	Keys, Copies, Bytes int64
}

// Stats returns the figures as they stand.
func (h *HotKeys) Stats() Stats {
	stats := Stats{Bytes: h.budget.total - h.budget.left.Load()}
	for _, k := range h.keys() {
		if copies := k.inUse(); copies > 0 {
			stats.Keys++
			stats.Copies += int64(copies)
		}
	}
	return stats
}
