package drill

import (
	"context"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

// batchSize is how many keys share a round trip.
const batchSize = 1000

// updateAndDelete changes a row and invalidates its key.
func (t *trial) updateAndDelete(ctx context.Context, row int) error {
	return t.update(ctx, row, func() []any { return []any{"DEL", t.key(row)} })
}

// updateAndSet changes a row and writes it through.
func (t *trial) updateAndSet(ctx context.Context, row int) error {
	return t.update(ctx, row, func() []any { return t.setCommand(row, lastingTTL) })
}

func (t *trial) update(ctx context.Context, row int, command func() []any) error {
	version := t.origin.update(row)
	if err := t.control.Do(ctx, command()...).Err(); err != nil {
		return err
	}
	t.acknowledged[row].Store(version)
	return nil
}

func (t *trial) setCommand(row int, ttl time.Duration) []any {
	return append([]any{"SET", t.key(row), t.origin.value(row), "PX", ttl.Milliseconds()}, t.strategy.setOptions...)
}

// preload writes every row to the cache, with no load counted, and returns when
// each write was acknowledged.
func (t *trial) preload(ctx context.Context, ttl time.Duration) (written []time.Time, err error) {
	for first := 0; first < t.scenario.keys; first += batchSize {
		replies, err := t.sendBatch(ctx, first, func(pipe redis.Pipeliner, row int) { pipe.Do(ctx, t.setCommand(row, ttl)...) })
		if err != nil {
			return nil, err
		}
		written = append(written, slices.Repeat([]time.Time{time.Now()}, len(replies))...)
	}
	return written, nil
}

// deleteKeys names each key that the trial may have written. SCAN would walk a
// shared server's whole keyspace, and does not see negative entries.
func (t *trial) deleteKeys(ctx context.Context) error {
	for first := 0; first < t.scenario.keys; first += batchSize {
		_, err := t.sendBatch(ctx, first, func(pipe redis.Pipeliner, row int) {
			pipe.Del(ctx, t.key(row))
			pipe.Del(ctx, t.key(row)+lockSuffix)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// sendBatch pipelines what queue asks for each row of the batch that starts at first.
func (t *trial) sendBatch(ctx context.Context, first int, queue func(pipe redis.Pipeliner, row int)) ([]redis.Cmder, error) {
	pipe := t.control.Pipeline()
	for row := first; row < min(first+batchSize, t.scenario.keys); row++ {
		queue(pipe, row)
	}
	return pipe.Exec(ctx)
}
