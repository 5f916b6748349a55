package commands

import (
	"sync"
	"time"

	"github.com/corral-cache/corral/cluster"
	"github.com/corral-cache/corral/store"
)

// Stats is a picture of an engine, from which INFO and the metrics derive.
type Stats struct {
	Uptime  time.Duration
	Clients ClientStats
	Store   store.Stats
	HotKeys cluster.Stats
}

// UsedBytes returns the memory for entries, indexes, leases and copies.
func (s *Stats) UsedBytes() int64 { return s.Store.UsedBytes() + s.HotKeys.Bytes }

// A Figure is one number about the protections, for INFO and the metrics alike.
type Figure struct {
	Name, Help string
	Value      int64
	// Total marks a running total, and Millis a length of time.
	Total, Millis bool
}

// Protection returns the figures of INFO protection.
func (s *Stats) Protection() []Figure {
	total := func(name string, value int64, help string) Figure {
		return Figure{Name: name, Help: help, Value: value, Total: true}
	}
	leases := s.Store.Leases
	return []Figure{
		total("leases_granted", leases.Granted, "Leases granted, each of which is a load from the origin."),
		total("leases_filled", leases.Filled, "Leases that ended with a value or a negative entry."),
		total("leases_rejected", leases.Rejected, "Fills refused because their token was void."),
		total("leases_timed_out", leases.TimedOut, "Leases whose holder did not return in time."),
		{Name: "loads_in_flight", Value: leases.Loading, Help: "Leases that are out."},
		{Name: "lease_waiters", Value: leases.Waiters, Help: "Readers that are parked for a load."},
		total("stale_serves", leases.StaleServes, "Reads answered with a value in its grace."),
		total("early_refreshes", leases.EarlyRefreshes, "Leases granted before a value's deadline."),
		total("negative_hits", leases.NegativeHits, "Reads told that the origin has no such row."),
		total("deadlines_moved", s.Store.Moved, "Deadlines put earlier because they were crowded."),
		{Name: "expiry_lag", Value: s.Store.ExpiryLag, Millis: true, Help: "How late the sweeper has lately freed an expired key."},
		{Name: "hot_keys", Value: s.HotKeys.Keys, Help: "Keys that have copies."},
		{Name: "hot_key_copies", Value: s.HotKeys.Copies, Help: "Copies of those keys."},
	}
}

// Stats returns the engine's figures as they stand.
func (e *Engine) Stats() Stats {
	tx := e.store.NewTx()
	tx.Begin(e.store.AllShards())
	storeStats := tx.Stats()
	tx.End()
	return e.statsWith(storeStats)
}

func (e *Engine) statsWith(storeStats store.Stats) Stats {
	return Stats{Uptime: e.clock.Now().Sub(e.started), Clients: e.clients.stats(), Store: storeStats, HotKeys: e.hotKeys.Stats()}
}

// samples holds the figures that are taken once a second: those that need a
// history, and those that need I/O, which a command may not do.
type samples struct {
	mu     sync.Mutex
	latest sample
}

type sample struct {
	at                time.Time
	commands          int64
	commandsPerSecond int64
	peakBytes         int64
	process           processUsage
}

// processUsage is zero where the system does not tell.
type processUsage struct {
	residentBytes int64
	user, system  time.Duration
}

// sample takes a sample if one is due.
func (e *Engine) sample() {
	now := e.clock.Now()
	if now.Sub(e.samples.get().at).Abs() < time.Second {
		return
	}
	stats, process := e.Stats(), readProcessUsage()

	e.samples.mu.Lock()
	defer e.samples.mu.Unlock()
	last := e.samples.latest
	e.samples.latest = sample{
		at:                now,
		commands:          stats.Clients.Commands,
		commandsPerSecond: max(int64(float64(stats.Clients.Commands-last.commands)/now.Sub(last.at).Seconds()), 0),
		peakBytes:         max(last.peakBytes, stats.UsedBytes()),
		process:           process,
	}
}

func (s *samples) get() sample {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest
}

func (s *samples) reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = sample{at: s.latest.at, process: s.latest.process}
}
