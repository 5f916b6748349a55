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
	Now    int64
	// Leases says that the command can be granted a lease on a fresh entry, which
	// only the original can do.
	Leases bool
}

// A Route is what is left to do for a read once its shards are locked.
type Route struct {
	Shards store.ShardSet

	hotKeys *HotKeys
	stale   *hotKey // to be given a snapshot
	// original is read instead if the key has a copy's name and does not exist.
	original store.Key
	named    bool
}

// Active reports whether any read needs [HotKeys.Route].
func (h *HotKeys) Active() bool { return h.set.Load() != nil }

// Route sends a read to a copy of its key if one can serve it, by changing the
// key. The caller locks the route's shards and calls [Route.Arrive].
func (h *HotKeys) Route(route *Route, read Read) {
	key := read.Key
	*route = Route{hotKeys: h}
	set := h.set.Load()
	if set == nil {
		route.Shards = key.Shard()
		return
	}
	if k, replica := set.named(h.store, key, &route.original); k != nil {
		route.named, read.Key = true, &route.original
		route.stale = h.redirect(k, replica, read)
		route.Shards = route.original.Shard()
	} else if k := set.byID[idOf(key.DB, key.Hash())]; k.serving() && k.name == string(key.Name) {
		route.stale = h.redirect(k, int(read.Reader%int64(k.copies)), read)
	}
	route.Shards |= key.Shard()
}

// redirect returns k if that has no snapshot.
func (h *HotKeys) redirect(k *hotKey, replica int, read Read) (stale *hotKey) {
	snapshot := k.snapshot.Load()
	if snapshot == nil {
		return k
	}
	life, until := snapshot.Lifetime(), read.Now
	if read.Leases {
		until += min(life.TTL/2, refreshLoads*life.LoadTime)
	}
	if life.Phase(until) == expiry.Fresh {
		read.Key.Redirect(snapshot, h.shardOf(read.Key, replica))
	}
	return nil
}

// Arrive finishes the routing of key, in a transaction that holds r.Shards.
func (r *Route) Arrive(tx *store.Tx, key *store.Key) {
	if r.named {
		if tx.Peek(key).Exists() {
			return
		}
		*key = r.original
	}
	if r.stale != nil {
		r.stale.refresh(tx, key, &r.hotKeys.budget)
	}
}

// ReplicaName returns the name of one of a key's copies.
func ReplicaName(name []byte, replica int) string { return string(name) + "#" + strconv.Itoa(replica) }

// named returns the pinned key of which key names a copy, if any, and locates it
// in original.
func (set *hotSet) named(s *store.Store, key, original *store.Key) (_ *hotKey, replica int) {
	if set.pinned == 0 {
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
	if k := set.byID[idOf(key.DB, original.Hash())]; k != nil && k.pinned && replica < k.copies {
		return k, replica
	}
	return nil, 0
}
