package commands

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// Traffic counts what clients have asked for.
type Traffic struct {
	Connections, Commands, Errors, BytesIn, BytesOut int64
}

func (t *Traffic) add(other Traffic, sign int64) {
	t.Connections += sign * other.Connections
	t.Commands += sign * other.Commands
	t.Errors += sign * other.Errors
	t.BytesIn += sign * other.BytesIn
	t.BytesOut += sign * other.BytesOut
}

// A registry knows an engine's clients. Its lock comes after the shards' and
// before a client's.
type registry struct {
	mu     sync.Mutex
	byID   map[int64]*Client
	lastID int64
	// base makes up the totals with the traffic of those in byID: it has that of
	// the clients that have left, less all that came before the last reset.
	base Traffic
}

func (r *registry) add(c *Client) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byID == nil {
		r.byID = make(map[int64]*Client)
	}
	r.lastID++
	c.id = r.lastID
	r.byID[c.id] = c
	r.base.Connections++
}

func (r *registry) remove(c *Client) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.byID, c.id)
	r.base.add(c.snapshot().traffic, +1)
}

// list returns the clients in the order in which they connected.
func (r *registry) list() []*Client {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.byID), func(a, b *Client) int { return cmp.Compare(a.id, b.id) })
}

// ClientStats sums up an engine's clients.
type ClientStats struct {
	Traffic
	Connected, Parked int64
}

func (r *registry) stats() ClientStats {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.statsLocked()
}

func (r *registry) statsLocked() ClientStats {
	stats := ClientStats{Traffic: r.base, Connected: int64(len(r.byID))}
	for _, c := range r.byID {
		state := c.snapshot()
		stats.add(state.traffic, +1)
		if state.parked {
			stats.Parked++
		}
	}
	return stats
}

func (r *registry) resetTraffic() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.base.add(r.statsLocked().Traffic, -1)
}
