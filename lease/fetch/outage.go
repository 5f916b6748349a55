package fetch

import (
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// probeInterval is short, since the origin takes every read until a probe succeeds.
const probeInterval = 100 * time.Millisecond

// isOutage tells a server that cannot answer from one that refuses the request.
// To load directly after a wrong password or type would hide the mistake.
func isOutage(err error) bool {
	if _, replied := errors.AsType[redis.Error](err); replied {
		return redis.IsLoadingError(err) || redis.IsMaxClientsError(err) ||
			redis.IsMasterDownError(err) || redis.IsClusterDownError(err)
	}
	return err != nil && !errors.Is(err, redis.ErrClosed) && !errors.Is(err, errReply)
}

// noteOutage has fetches bypass the server until it answers again, so that
// each does not sit through the client's timeouts and retries.
func (c *Cache) noteOutage(key string, err error) {
	if errors.Is(err, redis.ErrPoolTimeout) || errors.Is(err, redis.ErrPoolExhausted) {
		// The client is only busy, which is no time to send all reads to the origin.
		c.report(key, err)
		return
	}
	if c.down.CompareAndSwap(false, true) {
		c.report(key, err)
		c.working.Go(c.probe)
	}
}

func (c *Cache) probe() {
	for isOutage(c.client.Ping(c.open).Err()) {
		select {
		case <-c.open.Done():
			return
		case <-time.After(probeInterval):
		}
	}
	c.down.Store(false)
}
