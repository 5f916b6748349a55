// Package expiry decides what time it is, whether an entry is fresh, stale or
// gone, how fast the sweeper works and which deadlines to spread out. Instants
// are Unix milliseconds and lengths of time are milliseconds, as they are on
// the wire.
package expiry

import "time"

// A Clock tells the time and sets alarms. It is safe for concurrent use.
type Clock interface {
	// Now returns the current time.
	Now() time.Time
	// At calls ring once Now has reached instant, unless stop is called first.
	// ring must not block.
	At(instant int64, ring func()) (stop func())
}

// SystemClock is the operating system's clock.
type SystemClock struct{}

// Now implements [Clock].
func (SystemClock) Now() time.Time { return time.Now() }

// At implements [Clock].
func (SystemClock) At(instant int64, ring func()) (stop func()) {
	timer := time.AfterFunc(time.Until(time.UnixMilli(instant)), ring)
	return func() { timer.Stop() }
}
