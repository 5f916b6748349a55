package fetch

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

// An Outcome is what [Cache.Warm] found or did.
type Outcome int

// The outcomes. The zero value comes with an error.
const (
	Loaded  Outcome = iota + 1 // The value was loaded and stored.
	Present                    // The cache already had a value.
	Busy                       // Someone else is loading the key, or wrote to it during the load.
	Missing                    // The origin has no such row.
)

// errPass is Warm's reading of the status "pass".
var errPass = errors.New("fetch: the server is granting no lease for this key")

// Warm fills key if it is cold or stale and nobody else is loading it. Unlike
// [Cache.Fetch], it never loads what it cannot store, and its load ends with
// ctx. It waits its turn under the server's max-loads.
func (c *Cache) Warm(ctx context.Context, key string, ttl time.Duration, load Loader) (Outcome, error) {
	req := request{key, ttl, load}
	if err := req.validate(); err != nil {
		return 0, err
	}
	if c.open.Err() != nil {
		return 0, ErrClosed
	}
	a, err := c.ask(ctx, key, "BETA", 0)
	for err == nil && a.status == statusWait {
		var leased bool
		if leased, err = c.isLeased(ctx, key); leased {
			return Busy, nil
		}
		if err == nil {
			a, err = c.await(ctx, key, a.remaining)
		}
		if err == nil && a.status == statusWait {
			a, err = c.ask(ctx, key, "BETA", 0)
		}
	}
	switch {
	case err != nil:
		return 0, err
	case a.token != "":
		return c.warmWith(ctx, req, a.token)
	case a.status == statusHit, a.status == statusStale:
		return Present, nil
	case a.status == statusAbsent:
		return Missing, nil
	case a.status == statusFail:
		return 0, ErrBackoff
	case a.status == statusPass:
		return 0, errPass
	default:
		return 0, fmt.Errorf("%w: status %q", errReply, a.status)
	}
}

func (c *Cache) warmWith(ctx context.Context, req request, token string) (Outcome, error) {
	loaded, accepted, err := c.redeem(ctx, req, token)
	missing := errors.Is(loaded.err, ErrNotFound)
	switch {
	case loaded.err != nil && !missing:
		return 0, errors.Join(loaded.err, err)
	case err != nil:
		return 0, err
	case !accepted:
		return Busy, nil
	case missing:
		return Missing, nil
	default:
		return Loaded, nil
	}
}

// isLeased tells a key that is being loaded from one that awaits a load slot.
func (c *Cache) isLeased(ctx context.Context, key string) (bool, error) {
	info := redis.NewMapStringInterfaceCmd(ctx, "LEASE.INFO", key)
	if err := c.client.Process(ctx, info); err != nil {
		return false, fmt.Errorf("fetch: LEASE.INFO: %w", err)
	}
	return info.Val()["lease"] != "none", nil
}
