package drill

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const stampedeLoadTime = 200 * time.Millisecond

func expiringKey(s scale) *scenario {
	// Half a load tells a reader who waited for one from a slow round trip.
	const slow = stampedeLoadTime / 2
	figureSlowReads := fmt.Sprintf("reads_over_%dms", slow.Milliseconds())
	rate, ttl, length := s.count(10_000), s.duration(1200*time.Millisecond), s.duration(2*time.Second)
	return &scenario{
		name:      "stampede",
		story:     fmt.Sprintf("%d reads a second of one key, which expires after %v and takes %v to load", rate, ttl, stampedeLoadTime),
		processes: s.count(50), keys: 1, loadTime: always(stampedeLoadTime),
		figures: []string{figureSlowReads}, charted: chartLoads,
		play: func(ctx context.Context, t *trial) error {
			if _, err := t.preload(ctx, ttl); err != nil {
				return err
			}
			err := t.readAtRate(ctx, rate, length, func(int) int { return 0 })
			t.recordCount(figureSlowReads, t.reads.count(func(r read) bool { return r.latency() > slow }))
			return err
		},
	}
}

const (
	figureWaiters    = "waiters"
	figureLastWaiter = "fill_to_last_waiter_ms"
)

func coldKey(s scale) *scenario {
	connections := s.count(200)
	return &scenario{
		name:      "stampede",
		story:     fmt.Sprintf("%d connections read a cold key at once, which takes %v to load", connections, stampedeLoadTime),
		processes: connections, keys: 1, loadTime: always(stampedeLoadTime),
		figures: []string{figureWaiters, figureLastWaiter},
		play: func(ctx context.Context, t *trial) error {
			err := t.inEachProcess(ctx, func(ctx context.Context, p process) error { return t.read(ctx, p, 0, time.Now()) })
			recordWaiters(t)
			return err
		},
	}
}

// recordWaiters times the readers who got another's load. The clock starts when
// that load ends, so the fill's own trip to the server counts too.
func recordWaiters(t *trial) {
	filled := t.origin.history().firstEnd
	var delays []time.Duration
	for _, r := range t.reads.all() {
		if !r.loaded && r.due.Before(filled) {
			delays = append(delays, r.done.Sub(filled))
		}
	}
	t.recordCount(figureWaiters, len(delays))
	if len(delays) > 0 {
		t.recordTime(figureLastWaiter, slices.Max(delays))
	}
}
