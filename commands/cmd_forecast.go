package commands

import (
	"math"

	"github.com/corral-cache/corral/commands/resp"
	"github.com/corral-cache/corral/expiry"
)

var forecastFamily = family{group: "generic", category: "keyspace", commands: []*command{{
	name: "expiry.forecast", syntax: "[seconds] [BUCKETS count]",
	summary: "Tells how many cache entries and ordinary keys will expire when.",
	arity:   -1, flags: readOnly | allShards, run: expiryForecast,
}}}

const (
	defaultForecastSeconds = 60
	defaultForecastBuckets = 60
	maxForecastBuckets     = 10_000
)

func expiryForecast(c *Client) error {
	span, count, err := c.parseForecast()
	if err != nil {
		return err
	}
	buckets := make([]struct{ cache, ordinary float64 }, count)
	c.tx.SampleLifetimes(c.db, func(life expiry.Lifetime, weight float64) {
		// A bucket holds its end, so that a new key with a TTL of span is in the last.
		left := life.Deadline - c.tx.Now()
		if left < 0 || left > span {
			return
		}
		if b := &buckets[max(left*count-1, 0)/span]; life.IsCacheEntry() {
			b.cache += weight
		} else {
			b.ordinary += weight
		}
	})
	c.reply.Array(len(buckets))
	for i, b := range buckets {
		c.replyValue([]any{int64(i) * span / count, int64(math.Round(b.cache)), int64(math.Round(b.ordinary))})
	}
	return nil
}

// parseForecast returns the time to look ahead, in milliseconds, and the number
// of buckets.
func (c *Client) parseForecast() (span, count int64, err error) {
	span = defaultForecastSeconds * 1000
	opts := c.options(1)
	for first := true; opts.next(); first = false {
		switch {
		case string(opts.word()) == "buckets":
			var ok bool
			if count, ok = resp.ParseInt(opts.valueOf("BUCKETS")); !ok || count < 1 || count > maxForecastBuckets {
				opts.fail(errorf("ERR BUCKETS must be an integer from 1 to %d", maxForecastBuckets))
			}
		case first:
			span, err = parseMillis("seconds", opts.current, 1000, 1)
			opts.fail(err)
		default:
			opts.fail(c.errOption(opts.current))
		}
	}
	if count == 0 {
		count = min(span/1000, defaultForecastBuckets)
	}
	return span, count, opts.err
}
