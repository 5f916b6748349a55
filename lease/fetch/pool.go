package fetch

import (
	"cmp"
	"time"

	"github.com/redis/go-redis/v9"
)

// poolLimits are the settings of a client that bound parked requests.
type poolLimits struct {
	size        int           // connections to one server
	readTimeout time.Duration // not positive if there is none
}

// assumedPool is for what a client does not tell. It is no more than go-redis's
// smallest defaults.
var assumedPool = poolLimits{size: 5, readTimeout: 3 * time.Second}

func poolOf(client redis.UniversalClient) poolLimits {
	switch client := client.(type) {
	case interface{ Options() *redis.Options }:
		o := client.Options()
		return newPoolLimits(o.PoolSize, o.MaxActiveConns, o.ReadTimeout)
	case interface{ Options() *redis.ClusterOptions }:
		o := client.Options()
		return newPoolLimits(o.PoolSize, o.MaxActiveConns, o.ReadTimeout)
	case interface{ Options() *redis.RingOptions }:
		o := client.Options()
		return newPoolLimits(o.PoolSize, o.MaxActiveConns, o.ReadTimeout)
	default:
		return assumedPool
	}
}

func newPoolLimits(size, maxActive int, readTimeout time.Duration) poolLimits {
	if size <= 0 {
		size = assumedPool.size
	}
	if maxActive > 0 {
		size = min(size, maxActive)
	}
	return poolLimits{size, cmp.Or(readTimeout, assumedPool.readTimeout)}
}
