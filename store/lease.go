package store

import (
	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/lease"
)

// Ask answers a reader who would load the key. e is what [Tx.Get] returned.
func (tx *Tx) Ask(key *Key, e Entry, req *lease.Request) (answer lease.Answer, err error) {
	value, err := e.As(String)
	if err != nil {
		return answer, err
	}
	var cached lease.Cached
	cached.Value, cached.Millis = value, -1
	if value != nil && e.block.Timed() {
		left := e.block.Deadline() - tx.now
		// A snapshot was fresh when the read was sent to it.
		if cached.Millis = max(left, 0); left < 0 && key.snapshot == nil {
			cached.Stale, cached.Millis = true, -left
		}
		cached.TTL, cached.LoadTime = e.block.Loading()
	}
	if key.snapshot != nil || cached.Suffices(req) {
		answer.Status, answer.Value, answer.Millis = lease.Hit, value, cached.Millis
		return answer, nil
	}
	return tx.shardOf(key).leases.Read(key.forLeases(), cached, req, tx.now), nil
}

// Withdraw ends the wait of a reader that is parked on the key.
func (tx *Tx) Withdraw(key *Key, reader *lease.Reader) {
	tx.shardOf(key).leases.Withdraw(reader, tx.now)
}

// Fill ends a lease with a loaded value, which it stores as a cache entry if
// the token is still valid.
func (tx *Tx) Fill(key *Key, token lease.Token, value []byte, life expiry.Lifetime) (stored bool, err error) {
	life.LoadTime, stored = tx.shardOf(key).leases.Fill(key.forLeases(), token, value, life.TTL, tx.now)
	if !stored {
		return false, nil
	}
	return true, tx.Put(key, String, value, life)
}

// FillAbsent ends a lease with the news that the origin has no such row. If
// the token is still valid, a negative entry replaces what the key holds.
func (tx *Tx) FillAbsent(key *Key, token lease.Token, ttl int64) (stored bool) {
	return tx.shardOf(key).leases.FillAbsent(key.forLeases(), token, ttl, tx.now, func() { tx.Delete(key) })
}

// Release ends a lease with nothing loaded; see [lease.Table.Release].
func (tx *Tx) Release(key *Key, token lease.Token, verdict lease.Status, length int64) (valid bool) {
	return tx.shardOf(key).leases.Release(key.forLeases(), token, verdict, length, tx.now)
}

// Extend makes a live lease last for length from now.
func (tx *Tx) Extend(key *Key, token lease.Token, length int64) (extended bool) {
	return tx.shardOf(key).leases.Extend(key.forLeases(), token, length, tx.now)
}

// MarkStale invalidates a string and keeps it as a stale cache entry for at
// most grace. It reports whether there was one.
func (tx *Tx) MarkStale(key *Key, grace int64) (found bool, err error) {
	sh := tx.shardOf(key)
	old, slot := tx.find(sh, key, expiry.Stale)
	if value, err := (Entry{old}).As(String); value == nil {
		tx.changed(sh, attempted, key)
		return false, err
	}
	life := old.Lifetime()
	if life.Phase(tx.now) == expiry.Fresh {
		life = expiry.Lifetime{Deadline: tx.now - 1, Grace: grace, TTL: max(life.TTL, 1), LoadTime: life.LoadTime}
	} else {
		life.Grace = min(life.Grace, expiry.After(tx.now-1-life.Deadline, grace))
	}
	return true, tx.retime(sh, key, old, slot, life, Shortened)
}

// LeaseInfo describes the loading of a key, and changes nothing.
func (tx *Tx) LeaseInfo(key *Key) lease.Info {
	return tx.shardOf(key).leases.Info(key.forLeases(), tx.now)
}
