package commands

import (
	"sync"
	"time"

	"github.com/corral-cache/corral/store"
)

// Stats is a picture of an engine, from which INFO and the metrics derive.
type Stats struct {
	Uptime  time.Duration
	Clients ClientStats
	Store   store.Stats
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
	return Stats{Uptime: e.clock.Now().Sub(e.started), Clients: e.clients.stats(), Store: storeStats}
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
		peakBytes:         max(last.peakBytes, stats.Store.UsedBytes()),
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
