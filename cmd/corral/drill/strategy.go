package drill

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/corral-cache/corral/lease/fetch"
)

// A strategy is one way for an application to read through the cache.
type strategy struct {
	name string
	// guarded strategies use the keys that the drill's protect rules match.
	guarded     bool
	needsRule   bool
	needsLeases bool
	// setOptions end a SET by which the application writes a row unasked.
	setOptions []any
	// open is also given where to report a failure that no reader sees.
	open func(client *redis.Client, fail func(error)) cache
}

var strategies = []strategy{
	{name: "naive", open: openAside},
	{name: "lock", open: openLocking},
	{name: "protect", guarded: true, needsRule: true, open: openAside},
	{name: "leases", guarded: true, needsLeases: true, setOptions: []any{"GRACE", grace.Milliseconds()}, open: openLeasing},
}

// A cache is a strategy as one application process runs it.
type cache interface {
	Fetch(ctx context.Context, key string, ttl time.Duration, load fetch.Loader) ([]byte, error)
	Close()
}

const (
	// grace is the same for leases and in the rules, so that they compare fairly.
	grace = 10 * time.Second

	lockSuffix = ":lock"
	lockTTL    = 10 * time.Second
	lockRetry  = 50 * time.Millisecond
)

// aside is naive cache-aside: GET, and on a miss load and SET.
type aside struct{ client *redis.Client }

func openAside(client *redis.Client, _ func(error)) cache { return aside{client} }

func (a aside) Fetch(ctx context.Context, key string, ttl time.Duration, load fetch.Loader) ([]byte, error) {
	value, err := a.client.Get(ctx, key).Bytes()
	if !errors.Is(err, redis.Nil) {
		return value, err
	}
	if value, err = load(ctx); err != nil {
		return nil, err
	}
	return value, a.client.Set(ctx, key, value, ttl).Err()
}

func (aside) Close() {}

// locking is the usual recipe: on a miss, whoever wins SET NX looks again and
// loads, while the others sleep and start over.
type locking struct{ aside }

func openLocking(client *redis.Client, _ func(error)) cache { return locking{aside{client}} }

func (l locking) Fetch(ctx context.Context, key string, ttl time.Duration, load fetch.Loader) ([]byte, error) {
	for {
		value, err := l.client.Get(ctx, key).Bytes()
		if !errors.Is(err, redis.Nil) {
			return value, err
		}
		won, err := l.client.SetNX(ctx, key+lockSuffix, "", lockTTL).Result()
		if err != nil {
			return nil, err
		}
		if won {
			value, err := l.aside.Fetch(ctx, key, ttl, load)
			// No load outlasts lockTTL, so the lock is still this caller's.
			if err := l.client.Del(ctx, key+lockSuffix).Err(); err != nil {
				return nil, err
			}
			return value, err
		}
		if err := sleep(ctx, lockRetry); err != nil {
			return nil, err
		}
	}
}

func openLeasing(client *redis.Client, fail func(error)) cache {
	return fetch.New(client, fetch.Options{Grace: grace, OnError: func(_ string, err error) { fail(err) }})
}
