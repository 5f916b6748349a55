package expiry

import "math"

// Never is an instant that does not come.
const Never = math.MaxInt64

// A Phase is where an entry stands in its life.
type Phase uint8

// An entry is Fresh up to its deadline, Stale for its grace, and then Gone.
// A key that was never stored is Gone too.
const (
	Gone Phase = iota
	Stale
	Fresh
)

// A Lifetime says when an entry ends. The zero Lifetime has no end.
type Lifetime struct {
	// Deadline is the last instant at which the entry is fresh, or 0 for none.
	// As in Redis, the entry lives through that millisecond, so that rounding
	// the clock down never ends a lock early.
	Deadline int64

	// The rest belongs to cache entries, and is zero for an ordinary key.

	// TTL is the length of the life that the entry was given. It is positive.
	TTL int64
	// Grace is how long the entry stays stale after its deadline.
	Grace int64
	// LoadTime is how long the origin took to produce the value, if known.
	LoadTime int64
	// Spread is how much earlier the deadline may be put as the entry is written.
	// It is not stored, so a deadline is moved only once.
	Spread int64
	// Moved is how much earlier it was put.
	Moved int64
}

// IsCacheEntry reports whether the entry may be served stale or ended early.
func (l Lifetime) IsCacheEntry() bool { return l.TTL != 0 }

// Phase returns the entry's phase at now.
func (l Lifetime) Phase(now int64) Phase {
	switch {
	case l.Deadline == 0 || now <= l.Deadline:
		return Fresh
	case now-l.Deadline <= l.Grace:
		return Stale
	default:
		return Gone
	}
}

// GoneAt returns the first instant at which the entry is gone.
func (l Lifetime) GoneAt() int64 {
	if l.Deadline == 0 {
		return Never
	}
	return After(After(l.Deadline, l.Grace), 1)
}

// Left returns the time until the deadline: 0 if it has passed, and -1 if
// there is none.
func (l Lifetime) Left(now int64) int64 {
	if l.Deadline == 0 {
		return -1
	}
	return max(l.Deadline-now, 0)
}

// After returns instant+length, or [Never] if that overflows. length is not
// negative.
func After(instant, length int64) int64 {
	if instant > Never-length {
		return Never
	}
	return instant + length
}
