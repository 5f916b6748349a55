package fetch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// renewalsPerLease lets a lease survive one extension that is lost or late.
const renewalsPerLease = 3

// redeem does what the holder of a token owes: it loads, then ends the lease
// with the outcome. accepted is false if the server kept nothing of it, as after
// an invalidation. err is a failure of the server, not of the load.
func (c *Cache) redeem(ctx context.Context, req request, token string) (loaded result, accepted bool, err error) {
	loading, stopRenewing := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	defer renewing.Wait()
	renewing.Go(func() { c.renew(loading, req.key, token) })
	loaded = c.load(ctx, req)
	stopRenewing()

	settle := func(command string, args ...any) (bool, error) {
		args = append([]any{command, req.key, token}, args...)
		accepted, err := c.client.Do(context.WithoutCancel(ctx), args...).Bool()
		if err != nil {
			return false, fmt.Errorf("fetch: %s: %w", command, err)
		}
		return accepted, nil
	}
	switch {
	case loaded.err == nil:
		accepted, err = settle("LEASE.SET", c.fillArgs(loaded.value, req.ttl)...)
	case errors.Is(loaded.err, ErrNotFound):
		accepted, err = settle("LEASE.NIL", "PX", millis(c.opts.negativeTTLFor(req.ttl)))
	case ctx.Err() != nil: // The origin is not to blame.
		accepted, err = settle("LEASE.RELEASE")
	default:
		accepted, err = settle("LEASE.RELEASE", c.backoffArgs("RETRY")...)
	}
	if _, refused := errors.AsType[redis.Error](err); refused && loaded.err == nil {
		// A server that is out of memory would refuse each waiter's fill in turn.
		_, releaseErr := settle("LEASE.RELEASE", c.backoffArgs("PASS")...)
		err = errors.Join(err, releaseErr)
	}
	return loaded, accepted, err
}

// renew extends a lease until ctx ends or the lease is lost.
func (c *Cache) renew(ctx context.Context, key, token string) {
	ticker := time.NewTicker(c.opts.Lease / renewalsPerLease)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		extended, err := c.client.Do(ctx, "LEASE.EXTEND", key, token, millis(c.opts.Lease)).Bool()
		if err == nil && !extended {
			return
		}
	}
}

func (c *Cache) fillArgs(value string, ttl time.Duration) []any {
	args := []any{value, "PX", millis(ttl)}
	if grace := c.opts.graceFor(ttl); grace > 0 {
		args = append(args, "GRACE", millis(grace))
	}
	if c.opts.Jitter > 0 {
		args = append(args, "JITTER", millis(c.opts.Jitter))
	}
	return args
}

func (c *Cache) backoffArgs(verdict string) []any {
	if c.opts.Backoff < 0 {
		return nil
	}
	return []any{verdict, millis(c.opts.Backoff)}
}
