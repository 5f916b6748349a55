package store

import (
	"bytes"

	"github.com/corral-cache/corral/expiry"
)

// A Snapshot is a string as it was at one instant. It never changes, so it can
// be read without its key's shard. Its owner follows the feed to learn when it
// is out of date.
type Snapshot struct{ entry Entry }

// Snapshot copies the key's entry if that is a fresh string and admit accepts
// its size in bytes. Otherwise it returns nil.
func (tx *Tx) Snapshot(key *Key, admit func(size int64) bool) *Snapshot {
	e := tx.Peek(key)
	if e.Type() != String || e.Phase(tx.now) != expiry.Fresh || !admit(int64(len(e.block))) {
		return nil
	}
	return &Snapshot{Entry{bytes.Clone(e.block)}}
}

// Size returns the bytes that the snapshot takes.
func (s *Snapshot) Size() int64 { return int64(len(s.entry.block)) }

// Lifetime returns the entry's lifetime.
func (s *Snapshot) Lifetime() expiry.Lifetime { return s.entry.Lifetime() }

// Redirect makes [Tx.Get] find the snapshot under the key, and makes the key
// belong to another shard for that. The key is then good only for reading.
func (k *Key) Redirect(snapshot *Snapshot, shard int) { k.snapshot, k.shard = snapshot, uint8(shard) }
