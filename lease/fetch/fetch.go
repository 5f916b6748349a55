// Package fetch reads through a Corral cache with go-redis. However many
// goroutines and processes want a key, the origin is asked for it once, and
// nobody is given a value that was loaded before the key was last invalidated.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

var (
	// ErrNotFound is what a loader returns when the origin has no such row.
	// [Cache.Fetch] then returns it for [Options.NegativeTTL] without loading.
	ErrNotFound = errors.New("fetch: not found")
	// ErrBackoff means that a load of the key, in this process or another, failed
	// less than [Options.Backoff] ago, and that no stale value is left to serve.
	ErrBackoff = errors.New("fetch: backing off after a failed load")
	// ErrClosed means that [Cache.Close] has been called.
	ErrClosed = errors.New("fetch: cache is closed")
)

// A Loader reads one value from the origin.
type Loader = func(context.Context) ([]byte, error)

// A Cache speaks the lease protocol over one client. It is safe for concurrent
// use. It may park half of the client's connections, so make one per client.
type Cache struct {
	client  redis.UniversalClient
	opts    Options
	parking chan struct{} // holds an element for each parked connection
	down    atomic.Bool   // set from a failure to reach the server until it answers

	open       context.Context // cancelled by Close, under mu
	markClosed context.CancelFunc
	working    sync.WaitGroup

	mu       sync.Mutex
	arrivals map[string][]*call // has a key while a goroutine serves it
}

// New returns a Cache that uses client. It panics if opts.Lease is negative.
func New(client redis.UniversalClient, opts Options) *Cache {
	pool := poolOf(client)
	open, markClosed := context.WithCancel(context.Background())
	return &Cache{
		client:     client,
		opts:       opts.withDefaults(pool.readTimeout),
		parking:    make(chan struct{}, pool.size/2),
		open:       open,
		markClosed: markClosed,
		arrivals:   make(map[string][]*call),
	}
}

// Fetch returns the value of key. If the cache lacks it, one caller anywhere
// runs its load and stores the result for ttl, while the others wait. A value
// that is stale or nearly so is returned at once and reloaded in the background.
// While the server cannot be reached, Fetch loads directly and stores nothing.
//
// Concurrent calls for a key may share the load and ttl of any one of them. So
// load runs on another goroutine, perhaps after Fetch has returned, and its
// context has the values of ctx but ends only with [Options.LoadTimeout]. A panic
// in load becomes an error. The returned slice is the caller's own.
func (c *Cache) Fetch(ctx context.Context, key string, ttl time.Duration, load Loader) ([]byte, error) {
	req := request{key, ttl, load}
	if err := req.validate(); err != nil {
		return nil, err
	}
	done := make(chan result, 1)
	if err := c.enqueue(&call{ctx, req, done}); err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case r := <-done:
		if r.err != nil {
			return nil, r.err
		}
		return []byte(r.value), nil
	}
}

// Invalidate deletes keys, with their stale values and negative entries, and
// keeps the loads under way from filling them. Call it after the origin has
// committed a change. If it fails, the old values may still be served.
func (c *Cache) Invalidate(ctx context.Context, keys ...string) error {
	// One DEL a key lets a sharded client route each to its own server.
	_, err := c.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, key := range keys {
			pipe.Del(ctx, key)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("fetch: invalidate: %w", err)
	}
	return nil
}

// Close refuses further fetches, and waits for those under way and for
// background refreshes. It leaves the client open: close that afterwards.
func (c *Cache) Close() {
	c.mu.Lock()
	c.markClosed()
	c.mu.Unlock()
	c.working.Wait()
}

// A request says how to fill a key.
type request struct {
	key  string
	ttl  time.Duration
	load Loader
}

func (r request) validate() error {
	if r.ttl <= 0 {
		return fmt.Errorf("fetch: ttl must be positive, not %v", r.ttl)
	}
	return nil
}

// A result holds its value as a string, so that callers can share it.
type result struct {
	value string
	err   error
}

// resolve asks the server about a key and does what it says. It reports false
// if the server has no answer yet.
func (c *Cache) resolve(ctx context.Context, req request) (result, bool) {
	if c.down.Load() {
		return c.load(ctx, req), true
	}
	a, err := c.ask(ctx, req.key)
	if err == nil && a.status == statusWait {
		a, err = c.await(ctx, req.key, a.remaining)
	}
	if isOutage(err) {
		c.noteOutage(req.key, err)
		return c.load(ctx, req), true
	}
	if err != nil {
		return result{err: err}, true
	}

	switch a.status {
	case statusHit, statusStale:
		if a.token != "" {
			c.working.Go(func() { c.refresh(ctx, req, a.token) })
		}
		return result{value: a.value}, true
	case statusMiss:
		loaded, _, err := c.redeem(ctx, req, a.token)
		c.report(req.key, err)
		return loaded, true
	case statusWait:
		return result{}, false
	case statusAbsent:
		return result{err: ErrNotFound}, true
	case statusFail:
		return result{err: ErrBackoff}, true
	case statusPass:
		return c.load(ctx, req), true
	default:
		return result{err: fmt.Errorf("%w: status %q", errReply, a.status)}, true
	}
}

// refresh reloads a value that its callers have already been given.
func (c *Cache) refresh(ctx context.Context, req request, token string) {
	loaded, _, err := c.redeem(ctx, req, token)
	if !errors.Is(loaded.err, ErrNotFound) {
		err = errors.Join(loaded.err, err)
	}
	c.report(req.key, err)
}

func (c *Cache) report(key string, err error) {
	if err != nil {
		c.opts.OnError(key, err)
	}
}
