package store

import (
	"hash/maphash"

	"github.com/cespare/xxhash/v2"

	"github.com/corral-cache/corral/lease"
)

// A Key is a name in a database, hashed by [Store.Locate]. A name has the same
// shard in every database, so DB may be changed afterwards.
type Key struct {
	Name     []byte
	DB       int
	hash     uint64
	shard    uint8
	snapshot *Snapshot
}

// Locate makes key stand for name. It takes no lock.
//
// The shard comes from xxhash, so it is the same in every run. The place in
// the shard's index comes from a hash with a secret seed, so that nobody can
// choose names that collide there.
func (s *Store) Locate(key *Key, db int, name []byte) {
	key.Name, key.DB, key.snapshot = name, db, nil
	key.shard = uint8(xxhash.Sum64(name) >> 32 * uint64(len(s.shards)) >> 32)
	key.hash = maphash.Bytes(s.seed, name)
}

// Shard returns the set that holds just the key's shard.
func (k *Key) Shard() ShardSet { return 1 << (k.shard % MaxShards) }

// ShardNumber returns the number of the key's shard.
func (k *Key) ShardNumber() int { return int(k.shard) }

// Hash returns a hash of the name, which clients cannot predict.
func (k *Key) Hash() uint64 { return k.hash }

func (k *Key) forLeases() lease.Key { return lease.Key{DB: k.DB, Name: k.Name} }
