package cluster

import (
	"bytes"
	"strconv"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store"
)

// refreshLoads is how many load times before its deadline an entry may be chosen
// for early refresh. Further out, the chance is nil for any usual beta.
const refreshLoads = 32

// A Read is a command that reads one key.
type Read struct {
	Key *store.Key
	// Reader picks among the copies. Consecutive numbers get different ones.
	Reader int64
	// Leases says that the command can be granted a lease on a fresh entry, which
	// only the original can do.
	Leases bool
}

// Active reports whether any read needs [HotKeys.Begin].
func (h *HotKeys) Active() bool { return h.set.Load() != nil }

// Begin begins tx for a read, on the shard that is to serve it. If that is a
// copy's, it redirects the key there.
func (h *HotKeys) Begin(tx *store.Tx, read Read) {
	key, set := read.Key, h.set.Load()
	var original store.Key
	// A token is redeemed under the name that it was asked for, so a command that
	// can be granted one takes names as they are.
	if k, replica := set.named(h.store, key, &original); k != nil && !read.Leases {
		h.beginNamed(tx, k, replica, read, &original)
		return
	}
	k := set.find(key)
	if !k.serving() {
		tx.Begin(key.Shard())
		return
	}
	redirected := h.redirect(k, key, int(read.Reader%int64(k.copies)), tx.Now(), read.Leases)
	tx.Begin(key.Shard())
	if redirected == nil {
		k.refresh(tx, key, &h.budget)
	}
}

// beginNamed is Begin for a key that has the name of one of k's copies. Unless a
// real key has that name, it becomes the original.
func (h *HotKeys) beginNamed(tx *store.Tx, k *hotKey, replica int, read Read, original *store.Key) {
	routed := *original
	redirected := h.redirect(k, &routed, replica, tx.Now(), read.Leases)
	tx.Begin(read.Key.Shard() | routed.Shard())
	// The snapshot has to be current at the instant when the name is found free.
	if redirected != nil && redirected != k.snapshot.Load() {
		tx.End()
		routed, redirected = *original, nil
		tx.Begin(read.Key.Shard() | routed.Shard())
	}
	if redirected == nil {
		k.refresh(tx, &routed, &h.budget)
	}
	if !tx.Peek(read.Key).Exists() {
		*read.Key = routed
	}
}

// redirect sends key to one of k's copies if that can serve it, and returns the
// snapshot if so.
func (h *HotKeys) redirect(k *hotKey, key *store.Key, replica int, now int64, leases bool) *store.Snapshot {
	snapshot := k.snapshot.Load()
	if snapshot == nil {
		return nil
	}
	life := snapshot.Lifetime()
	if leases {
		now += min(life.TTL/2, refreshLoads*life.LoadTime)
	}
	if life.Phase(now) != expiry.Fresh {
		return nil
	}
	key.Redirect(snapshot, h.shardOf(key, replica))
	return snapshot
}

// ReplicaName returns the name of one of a key's copies.
func ReplicaName(name []byte, replica int) string { return string(name) + "#" + strconv.Itoa(replica) }

// named returns the pinned key of which key names a copy, if any, and locates it
// in original.
func (set *hotSet) named(s *store.Store, key, original *store.Key) (_ *hotKey, replica int) {
	if set == nil || set.pinned == 0 {
		return nil, 0
	}
	// No copy's number has more than two digits.
	from := max(len(key.Name)-len("#63"), 0)
	mark := bytes.LastIndexByte(key.Name[from:], '#')
	if mark < 0 {
		return nil, 0
	}
	name, number := key.Name[:from+mark], string(key.Name[from+mark+1:])
	replica, err := strconv.Atoi(number)
	if err != nil || replica < 0 || strconv.Itoa(replica) != number {
		return nil, 0
	}
	s.Locate(original, key.DB, name)
	if k := set.find(original); k != nil && k.pinned && replica < k.copies {
		return k, replica
	}
	return nil, 0
}
