package drill

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	figureBusiestSecond = "most_expiries_in_a_second"
	figurePastTTL       = "deadlines_past_the_ttl"
)

func avalanche(s scale) *scenario {
	const (
		loadTime = 100 * time.Millisecond
		// Reading every key would measure how fast the drill can read.
		keysPerReadKey = 100
	)
	keys, ttl, rate := s.count(50_000), s.duration(10*time.Second), s.count(2000)
	readKeys := max(keys/keysPerReadKey, 1)
	return &scenario{
		name: "avalanche",
		story: fmt.Sprintf("%d keys are written at once with a TTL of %v; %d of them share %d reads a second and take %v to load",
			keys, ttl, readKeys, rate, loadTime),
		processes: s.count(20), keys: keys, loadTime: always(loadTime),
		ruleOptions: "spread=50%", stagger: ttl / 10,
		figures: []string{figureBusiestSecond, figurePastTTL}, charted: "expiries",
		play: func(ctx context.Context, t *trial) error {
			written, err := t.preload(ctx, ttl)
			if err != nil {
				return err
			}
			deadlines, err := readDeadlines(ctx, t)
			if err != nil {
				return err
			}
			recordDeadlines(t, deadlines, written, ttl)
			// Nothing is due yet, and meanwhile the other trials write undisturbed.
			if err := sleep(ctx, time.Until(t.began.Add(ttl*4/10))); err != nil {
				return err
			}
			end := written[keys-1].Add(ttl + ttl/20)
			return t.readAtRate(ctx, rate, time.Until(end), func(n int) int { return n % readKeys * keysPerReadKey })
		},
	}
}

// readDeadlines asks the server when each key expires. PTTL needs no shared
// clock, and the answer is early by at most a batch's round trip.
func readDeadlines(ctx context.Context, t *trial) (deadlines []time.Time, err error) {
	for first := 0; first < t.scenario.keys; first += batchSize {
		asked := time.Now()
		replies, err := t.sendBatch(ctx, first, func(pipe redis.Pipeliner, row int) { pipe.PTTL(ctx, t.key(row)) })
		if err != nil {
			return nil, err
		}
		for i, reply := range replies {
			const noDeadline = -1
			left := reply.(*redis.DurationCmd).Val()
			if left == noDeadline {
				return nil, fmt.Errorf("%s has lost its TTL", t.key(first+i))
			}
			deadlines = append(deadlines, asked.Add(max(left, 0)))
		}
	}
	return deadlines, nil
}

func recordDeadlines(t *trial, deadlines, written []time.Time, ttl time.Duration) {
	const resolution = time.Millisecond // of the server's clock
	late := 0
	for row, deadline := range deadlines {
		if deadline.Sub(written[row]) > ttl+resolution {
			late++
		}
	}
	t.recordCount(figurePastTTL, late)
	t.recordCount(figureBusiestSecond, busiestSecond(deadlines))
	t.outcome.PerSecond = perSecond(t.began, deadlines)
}
