package drill

import (
	"context"
	"fmt"
	"time"
)

const (
	figureReadRate = "reads_a_second"
	figureFound    = "found_after_ms"
	figureCopied   = "copied_after_ms"
	figureCopies   = "most_copies"
)

func hotKey(s scale) *scenario {
	const (
		connections = 16
		writes      = 8
		lookEvery   = 20 * time.Millisecond
	)
	length := s.duration(2 * time.Second)
	return &scenario{
		name:      "hot-key",
		story:     fmt.Sprintf("%d connections read one key flat out for %v, while it is overwritten %d times", connections, length, writes),
		processes: connections, keys: 1, loadTime: always(0), listsHotKeys: true,
		figures: []string{figureReadRate, figureFound, figureCopied, figureCopies},
		play: func(ctx context.Context, t *trial) error {
			if _, err := t.preload(ctx, lastingTTL); err != nil {
				return err
			}
			// The key is never missing, so only a copy could give an old read.
			overwrite := func(ctx context.Context) error {
				return repeat(ctx, writes, length/(writes+1), func() error { return t.updateAndSet(ctx, 0) })
			}
			watch := func(ctx context.Context) (err error) {
				for err == nil && time.Since(t.began) < length {
					if err = sleep(ctx, lookEvery); err == nil && t.target.hasHotKeys {
						err = lookForHotKey(ctx, t)
					}
				}
				return err
			}
			err := t.readDuring(ctx, 0, func() int { return 0 }, func(ctx context.Context) error {
				return together(ctx, overwrite, watch)
			})
			t.recordCount(figureReadRate, int(float64(len(t.reads.all()))/time.Since(t.began).Seconds()))
			return err
		},
	}
}

// lookForHotKey records what HOTKEY.LIST says of the trial's key.
func lookForHotKey(ctx context.Context, t *trial) error {
	const listed = 100 // A shared server has hot keys of its own.
	entries, err := t.control.Do(ctx, "HOTKEY.LIST", listed).Slice()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		fields, _ := entry.([]any)
		if len(fields) < 3 || fields[0] != t.key(0) {
			continue
		}
		copies, _ := fields[2].(int64)
		recordFirstTime(t, figureFound)
		if copies > 0 {
			recordFirstTime(t, figureCopied)
		}
		t.recordCount(figureCopies, max(int(copies), int(t.outcome.Figures[figureCopies])))
	}
	return nil
}

func recordFirstTime(t *trial, figure string) {
	if _, recorded := t.outcome.Figures[figure]; !recorded {
		t.recordTime(figure, time.Since(t.began))
	}
}
