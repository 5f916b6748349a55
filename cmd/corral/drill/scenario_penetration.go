package drill

import (
	"context"
	"fmt"
	"time"
)

const figureLoadsPerID = "loads_per_missing_id"

func penetration(s scale) *scenario {
	const loadTime = 5 * time.Millisecond
	ids, reads := s.count(200), s.count(10_000)
	return &scenario{
		name:      "penetration",
		story:     fmt.Sprintf("%d reads of %d ids that do not exist, which takes %v to find out", reads, ids, loadTime),
		processes: s.count(50), keys: ids, rowsMissing: true, loadTime: always(loadTime),
		figures: []string{figureLoadsPerID},
		play: func(ctx context.Context, t *trial) error {
			err := t.readInAll(ctx, reads, func(n int) int { return n % ids })
			t.recordFraction(figureLoadsPerID, float64(len(t.origin.history().starts))/float64(ids))
			return err
		},
	}
}
