package expiry

import (
	"sync"
	"time"
)

// A ManualClock is a [Clock] that moves only when told to.
type ManualClock struct {
	mu     sync.Mutex
	now    time.Time
	alarms map[*alarm]struct{}
}

type alarm struct {
	instant int64
	ring    func()
}

// NewManualClock returns a clock that stands at start.
func NewManualClock(start time.Time) *ManualClock {
	return &ManualClock{now: start, alarms: make(map[*alarm]struct{})}
}

// Now implements [Clock].
func (c *ManualClock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// At implements [Clock].
func (c *ManualClock) At(instant int64, ring func()) (stop func()) {
	a := &alarm{instant, ring}
	c.mu.Lock()
	c.alarms[a] = struct{}{}
	c.mu.Unlock()
	c.Advance(0) // The instant may have passed already.
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.alarms, a)
	}
}

// Advance moves the clock forward by d and rings the alarms that fall due.
func (c *ManualClock) Advance(d time.Duration) {
	var due []*alarm
	c.mu.Lock()
	c.now = c.now.Add(d)
	for a := range c.alarms {
		if a.instant <= c.now.UnixMilli() {
			due = append(due, a)
			delete(c.alarms, a)
		}
	}
	c.mu.Unlock()
	for _, a := range due {
		a.ring()
	}
}
