package drill

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"
)

const figureOldShare = "old_reads_percent"

func staleSet(s scale) *scenario {
	const (
		rows        = 5
		longestLoad = 10 * time.Millisecond
		// A row then changes about once in the longest load, so many loads are overtaken.
		pause = longestLoad / rows
	)
	updates := s.count(600)
	anyRow := func() int { return rand.N(rows) }
	return &scenario{
		name:      "stale-set",
		story:     fmt.Sprintf("%d updates of %d rows, each followed by DEL, race loads of up to %v", updates, rows, longestLoad),
		processes: 32, keys: rows, loadTime: func() time.Duration { return rand.N(longestLoad) },
		figures: []string{figureOldShare},
		play: func(ctx context.Context, t *trial) error {
			err := t.readDuring(ctx, pause, anyRow, func(ctx context.Context) error {
				return repeat(ctx, updates, pause, func() error { return t.updateAndDelete(ctx, anyRow()) })
			})
			if reads := len(t.reads.all()); reads > 0 {
				t.recordFraction(figureOldShare, 100*float64(t.reads.count(isOld))/float64(reads))
			}
			return err
		},
	}
}
