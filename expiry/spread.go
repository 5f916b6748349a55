package expiry

import (
	"math"
	"math/rand/v2"
	"sync/atomic"
)

const (
	// A second with no more than crowd deadlines is never crowded.
	crowd = 100
	// probes is how many seconds stand for the spread before a deadline.
	probes = 15
	// horizon is 36 hours. Seconds that are a multiple of it apart share a count.
	horizon = 1 << 17

	// MaxShift is the most that a deadline is moved, which is 49 days.
	MaxShift = math.MaxUint32
)

// A Spreader keeps the deadlines of cache entries from crowding together. It
// decides as each entry is written, so there is never a crowd to go and find.
//
// It counts the deadlines that were asked for in each second. A second is
// crowded when it has over 100, and over twice the median of the spread before
// it. A steady stream soon raises that median and is left alone. The mean would
// not do: the first half of a burst would raise it and hide the second half.
//
// The zero Spreader is ready, and safe for concurrent use.
type Spreader struct {
	asked [horizon]atomic.Int32
}

func (s *Spreader) at(instant int64) *atomic.Int32 { return &s.asked[uint64(instant/1000)%horizon] }

// Count adds a cache entry that has been stored, or with -1 takes it out again.
func (s *Spreader) Count(l Lifetime, sign int32) { s.at(l.Deadline + l.Moved).Add(sign) }

// Place returns l, moved earlier by a random part of its Spread if its deadline
// is in a crowded second.
func (s *Spreader) Place(l Lifetime) Lifetime {
	spread := min(l.Spread, l.TTL-1, MaxShift)
	if spread <= 0 || !s.crowded(l.Deadline, spread, l.Deadline-l.TTL) {
		return l
	}
	l.Moved = 1 + rand.N(spread)
	l.Deadline -= l.Moved
	l.TTL -= l.Moved
	return l
}

func (s *Spreader) crowded(deadline, spread, now int64) bool {
	count := s.at(deadline).Load() + 1
	if count <= crowd {
		return false
	}
	// A second that has begun has lost entries already, and would seem quiet.
	seconds := min(max(spread/1000, 1), deadline/1000-now/1000-1)
	if seconds < 1 {
		return false
	}
	n, quiet := min(seconds, probes), int64(0)
	for i := range n {
		if count > 2*s.at(deadline-(1+i*seconds/n)*1000).Load() {
			quiet++
		}
	}
	return 2*quiet >= n
}
