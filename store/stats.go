package store

import "github.com/corral-cache/corral/lease"

// Counts are running totals since the start or [Tx.ResetStats].
type Counts struct {
	Hits, Misses, Expired int64
	Moved                 int64 // deadlines
}

// Stats is a picture of the store at one instant.
type Stats struct {
	Counts
	Leases lease.Stats
	// ExpiryLag is the longest that the sweeper has lately taken to reach an entry
	// that was gone, in milliseconds.
	ExpiryLag int64
	// Databases lists those that hold keys, in order.
	Databases []DatabaseStats
	// EntryBytes and IndexBytes are in use. HeldBytes is what has been taken
	// from the system for them.
	EntryBytes, IndexBytes, HeldBytes int64
}

// DatabaseStats describes one database.
type DatabaseStats struct {
	DB    int
	Keys  int64
	Timed int64 // keys with a deadline
	// MeanTTL is in milliseconds, over the keys with a deadline.
	MeanTTL int64
}

// UsedBytes returns the memory that the keyspace needs.
func (s *Stats) UsedBytes() int64 { return s.EntryBytes + s.IndexBytes + s.Leases.Bytes }

// Stats needs every shard.
func (tx *Tx) Stats() Stats {
	shards := tx.allShards()
	stats := Stats{HeldBytes: int64(tx.store.pool.Held())}
	for i := range shards {
		sh := &shards[i]
		stats.Hits += sh.counts.Hits
		stats.Misses += sh.counts.Misses
		stats.Expired += sh.counts.Expired
		stats.Moved += sh.counts.Moved
		stats.ExpiryLag = max(stats.ExpiryLag, sh.lag[0], sh.lag[1])
		stats.Leases.Add(sh.leases.Stats())
		stats.EntryBytes += int64(sh.arena.Allocated())
		for t := range sh.allTables() {
			stats.IndexBytes += int64(t.index.Bytes())
		}
	}
	for db := range shards[0].tables {
		if d := tx.databaseStats(db); d.Keys > 0 {
			stats.Databases = append(stats.Databases, d)
		}
	}
	return stats
}

func (tx *Tx) databaseStats(db int) DatabaseStats {
	d, deadlineSum := DatabaseStats{DB: db}, int64(0)
	for i := range tx.store.shards {
		if t := tx.store.shards[i].tables[db]; t != nil {
			d.Keys += int64(t.index.Len())
			d.Timed += int64(t.timed)
			deadlineSum += t.deadlineSum
		}
	}
	if d.Timed > 0 {
		d.MeanTTL = max(deadlineSum-d.Timed*tx.now, 0) / d.Timed
	}
	return d
}

// ResetStats zeroes the running totals. It needs every shard.
func (tx *Tx) ResetStats() {
	shards := tx.allShards()
	for i := range shards {
		shards[i].counts = Counts{}
		shards[i].leases.ResetStats()
	}
}
