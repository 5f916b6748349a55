package lease

import (
	"container/list"
	"math"
	"slices"
)

const (
	// retention is how long a token still fills after its lease has timed out.
	retention = 5 * 60_000
	// maxLapsed bounds such tokens for one key.
	maxLapsed = 16

	// What a state and a grant take on the heap, with their share of the map,
	// the heap and the list that hold them.
	stateBytes = 320
	grantBytes = 96
)

// A state is all that a table knows about one key.
type state struct {
	key     stateKey
	live    *grant    // the lease that has not timed out, if any
	lapsed  []*grant  // leases that have, oldest first
	waiters list.List // of *Reader, in order of arrival

	// verdict is Absent, Fail or Pass while the last load's outcome stands in
	// for a new load, and zero otherwise.
	verdict      Status
	verdictUntil int64

	// The rest is kept by Table.file.
	bytes     int64 // zero until the table holds the state
	due       int64
	heapIndex int
	idle      *list.Element
}

type stateKey struct {
	db   int
	name string
}

// A grant is one lease.
type grant struct {
	token       Token // zero for a plain reader
	nonce       string
	at, expires int64
	// voided is the number of the first void since the grant, or zero.
	voided uint64

	// The load counts as in flight until loadingUntil. That is when the lease
	// expires, or sooner for a plain reader, who never fills a missing row.
	holder       *Reader // nil once it no longer counts
	slot         Slot
	loadingUntil int64
}

func (s *state) empty() bool {
	return s.live == nil && s.evictable() && len(s.lapsed) == 0 && s.verdict == 0
}

// evictable reports whether forgetting s would break no promise.
func (s *state) evictable() bool { return !s.loading() && s.waiters.Len() == 0 }

// loading reports whether a load is in flight. A live lease has none if it is a
// plain reader's whose wait is over, since the row is probably missing.
func (s *state) loading() bool { return s.live != nil && s.live.holder != nil }

func (s *state) size() int64 {
	size := stateBytes + len(s.key.name) + len(s.lapsed)*grantBytes
	if s.live != nil {
		size += grantBytes + len(s.live.nonce)
	}
	return int64(size)
}

// nextDue returns when the passing of time next changes s.
func (s *state) nextDue() int64 {
	due := int64(math.MaxInt64)
	if g := s.live; g != nil {
		due = g.expires
		if g.holder != nil {
			due = g.loadingUntil
		}
	}
	if len(s.lapsed) > 0 {
		due = min(due, s.lapsed[0].forgetAt())
	}
	if s.verdict != 0 {
		due = min(due, s.verdictUntil)
	}
	return due
}

func (g *grant) forgetAt() int64 { return g.expires + retention }

// age applies what time has done to s.
func (t *Table) age(s *state, now int64) {
	if s.verdict != 0 && now >= s.verdictUntil {
		s.verdict = 0
	}
	if g := s.live; g != nil && now >= g.expires {
		t.stats.TimedOut++
		t.endLive(s)
		if g.token != 0 {
			// The oldest stay, since the slowest loaders are the first to return.
			g.nonce = ""
			s.lapsed = append(s.lapsed[:min(len(s.lapsed), maxLapsed-1)], g)
		}
	} else if g != nil && now >= g.loadingUntil {
		t.endLoad(g)
	}
	s.lapsed = slices.DeleteFunc(s.lapsed, func(g *grant) bool {
		return now >= g.forgetAt() || g.voided != 0 && s.waiters.Len() == 0
	})
}

// endLive ends the live lease, which gives the first waiter its turn.
func (t *Table) endLive(s *state) {
	t.endLoad(s.live)
	s.live = nil
	s.wakeFirst()
}

// endLoad stops counting g's load as in flight.
func (t *Table) endLoad(g *grant) {
	if g.holder == nil {
		return
	}
	if g.token == 0 {
		g.holder.plainLoads.Add(-1)
	}
	if g.slot != nil {
		g.slot.Release()
	}
	g.holder, g.slot = nil, nil
	t.stats.Loading--
}

// redeem removes and returns the grant with this token, if there is one.
func (t *Table) redeem(s *state, token Token) *grant {
	if token == 0 {
		return nil
	}
	if g := s.live; g != nil && g.token == token {
		t.endLive(s)
		return g
	}
	for i, g := range s.lapsed {
		if g.token == token {
			s.lapsed = slices.Delete(s.lapsed, i, i+1)
			return g
		}
	}
	return nil
}
