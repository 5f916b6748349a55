package drill

import (
	"context"
	"fmt"
	"time"
)

const (
	figureServed    = "readers_served_percent"
	figureAllServed = "all_served_after_ms"
)

func coldStart(s scale) *scenario {
	const (
		connections = 200
		loadTime    = 2 * time.Millisecond
	)
	keys := s.count(50_000)
	return &scenario{
		name:      "cold-start",
		story:     fmt.Sprintf("%d connections want %d keys of an empty cache, each of which takes %v to load", connections, keys, loadTime),
		processes: connections, keys: keys, loadTime: always(loadTime),
		ruleOptions: "max-loads=20",
		figures:     []string{figureServed, figureAllServed}, charted: chartLoads,
		play: func(ctx context.Context, t *trial) error {
			err := t.readInAll(ctx, keys, func(n int) int { return n })
			t.recordFraction(figureServed, 100*float64(len(t.reads.all()))/float64(keys))
			t.recordTime(figureAllServed, time.Since(t.began))
			return err
		},
	}
}
