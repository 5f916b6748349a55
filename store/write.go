package store

import (
	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/entry"
	"github.com/corral-cache/corral/store/internal/index"
)

// Open returns the key's entry to a command that means to write to it. Even if
// the command then changes nothing, the origin may have changed, so Open voids
// the key's leases. It drops a stale entry, which no write may build on.
func (tx *Tx) Open(key *Key) Entry {
	sh := tx.shardOf(key)
	tx.changed(sh, attempted, key)
	block, _ := tx.find(sh, key, expiry.Fresh)
	return Entry{block}
}

// OpenDeadline is [Tx.Open] for a command that may only change the deadline. It
// leaves the leases to [Tx.SetDeadline].
func (tx *Tx) OpenDeadline(key *Key) Entry {
	block, _ := tx.find(tx.shardOf(key), key, expiry.Fresh)
	return Entry{block}
}

// Put replaces whatever the key holds. value is copied, and may be another
// key's. A lifetime that is already over deletes the key, and one with a spread
// may be moved.
func (tx *Tx) Put(key *Key, kind Type, value []byte, life expiry.Lifetime) error {
	if life.Phase(tx.now) == expiry.Gone {
		tx.Delete(key)
		return nil
	}
	sh := tx.shardOf(key)
	old, slot := tx.find(sh, key, expiry.Stale)
	if life.Spread > 0 {
		if life = tx.store.spreader.Place(life); life.Moved > 0 {
			sh.counts.Moved++
		}
	}
	_, err := tx.write(sh, key, old, slot, &draft{kind, value, len(value), life}, Stored)
	return err
}

// Copy puts source's value and lifetime under another key.
func (tx *Tx) Copy(key *Key, source Entry) error {
	return tx.Put(key, source.Type(), source.block.Value(), source.Lifetime())
}

// Edit returns the key's value for the caller to change in place, cut or padded
// with zeros to size bytes. It creates the key if need be. The entry becomes an
// ordinary key, with the deadline that was asked for.
func (tx *Tx) Edit(key *Key, kind Type, size int) ([]byte, error) {
	sh := tx.shardOf(key)
	old, slot := tx.find(sh, key, expiry.Fresh)
	value, err := Entry{old}.As(kind)
	if err != nil {
		return nil, err
	}
	life := expiry.Lifetime{Deadline: Entry{old}.AskedDeadline()}
	block, err := tx.write(sh, key, old, slot, &draft{kind, value[:min(size, len(value))], size, life}, Edited)
	if err != nil {
		return nil, err
	}
	return block.Value(), nil
}

// SetDeadline gives a fresh entry a deadline, or none if that is 0, and makes
// it an ordinary key. A deadline that comes sooner than before is a way to
// invalidate, so it voids the key's leases.
func (tx *Tx) SetDeadline(key *Key, deadline int64) error {
	sh := tx.shardOf(key)
	old, slot := tx.find(sh, key, expiry.Fresh)
	if old == nil {
		return nil
	}
	kind := Prolonged
	if was := (Entry{old}).Deadline(); deadline != 0 && (was == 0 || deadline < was) {
		kind = Shortened
	}
	return tx.retime(sh, key, old, slot, expiry.Lifetime{Deadline: deadline}, kind)
}

func (tx *Tx) retime(sh *shard, key *Key, old entry.Entry, slot index.Slot, life expiry.Lifetime, kind ChangeKind) error {
	value := old.Value()
	_, err := tx.write(sh, key, old, slot, &draft{Type(old.Kind()), value, len(value), life}, kind)
	return err
}

func (tx *Tx) write(sh *shard, key *Key, old entry.Entry, slot index.Slot, d *draft, kind ChangeKind) (entry.Entry, error) {
	t, err := tx.tableForWrite(sh, key.DB)
	var block entry.Entry
	if err == nil {
		block, err = t.write(key, old, slot, d)
	}
	if err != nil {
		kind = attempted
	}
	tx.changed(sh, kind, key)
	return block, err
}

func (tx *Tx) tableForWrite(sh *shard, db int) (t *table, err error) {
	if sh.tables[db] == nil {
		sh.tables[db], err = newTable(tx.store, &sh.arena)
	}
	return sh.tables[db], err
}

// Delete removes the key's entry, fresh or stale, and reports whether there was
// one. It voids the key's leases either way.
func (tx *Tx) Delete(key *Key) bool {
	sh := tx.shardOf(key)
	block, slot := tx.find(sh, key, expiry.Stale)
	if block == nil {
		tx.changed(sh, attempted, key)
		return false
	}
	tx.changed(sh, Deleted, key)
	sh.tables[key.DB].remove(block, slot)
	return true
}
