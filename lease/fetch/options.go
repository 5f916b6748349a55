package fetch

import (
	"cmp"
	"log/slog"
	"time"
)

// Options tune a [Cache]. A zero field takes its default, and a negative
// duration turns the feature off. The server counts in milliseconds, so
// durations are rounded up to them.
type Options struct {
	// Grace is how long past its TTL a value is still served while it is reloaded.
	// The default is a fifth of the TTL.
	Grace time.Duration
	// Jitter is the most that is added at random to each TTL. The default is
	// none, since the server spreads crowded deadlines by itself.
	Jitter time.Duration
	// Lease is how long a key stays unloaded if this process dies in the middle
	// of a load. A longer load keeps extending it. The default is 10 s, and it
	// cannot be turned off.
	Lease time.Duration
	// Wait is how long one request is parked on the server before it is repeated;
	// only its context limits a Fetch. The default is 1 s, and the most is half the
	// client's read timeout. With Wait off, waiting callers poll.
	Wait time.Duration
	// NegativeTTL is how long [ErrNotFound] is remembered. The default is 30 s, or
	// the TTL if that is less.
	NegativeTTL time.Duration
	// Backoff is how long nobody loads a key after a load has failed. The default
	// is 1 s.
	Backoff time.Duration
	// LoadTimeout fails a load that would otherwise hold its key for ever. The
	// default is 1 min.
	LoadTimeout time.Duration
	// OnError is told of the failures that no caller sees: a background refresh, a
	// fill, the start of an outage. It may be called concurrently. The default
	// logs a warning with [slog].
	OnError func(key string, err error)
}

func (o Options) withDefaults(readTimeout time.Duration) Options {
	if o.Lease < 0 {
		panic("fetch: Options.Lease is negative")
	}
	o.Lease = max(cmp.Or(o.Lease, 10*time.Second), time.Millisecond)
	o.Backoff = cmp.Or(o.Backoff, time.Second)
	o.LoadTimeout = cmp.Or(o.LoadTimeout, time.Minute)
	o.Wait = cmp.Or(o.Wait, time.Second)
	if readTimeout > 0 {
		o.Wait = min(o.Wait, readTimeout/2)
	}
	if o.OnError == nil {
		o.OnError = func(key string, err error) { slog.Warn("cache failure", "key", key, "error", err) }
	}
	return o
}

func (o *Options) graceFor(ttl time.Duration) time.Duration {
	return cmp.Or(o.Grace, ttl/5)
}

// negativeTTLFor is never zero, since even an entry that ends at once tells
// those who are waiting that there is no row.
func (o *Options) negativeTTLFor(ttl time.Duration) time.Duration {
	return max(cmp.Or(o.NegativeTTL, min(ttl, 30*time.Second)), time.Millisecond)
}
