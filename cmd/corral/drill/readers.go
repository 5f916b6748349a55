package drill

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/corral-cache/corral/lease/fetch"
)

// lastingTTL is for values that are not meant to expire while a trial runs.
const lastingTTL = time.Minute

// read asks a process for a row, checks the answer and logs it.
func (t *trial) read(ctx context.Context, p process, row int, due time.Time) error {
	newest := t.acknowledged[row].Load()
	var loaded atomic.Bool // A refresh runs on a goroutine of its own.
	value, err := p.cache.Fetch(ctx, t.key(row), lastingTTL, func(ctx context.Context) ([]byte, error) {
		loaded.Store(true)
		return t.origin.load(ctx, row)
	})
	r := read{due: due, done: time.Now(), loaded: loaded.Load()}
	switch {
	case errors.Is(err, fetch.ErrNotFound) && !t.origin.has(row):
	case err != nil:
		return err
	default:
		version, err := versionOf(row, value)
		if err != nil {
			return err
		}
		r.old = version < newest
	}
	t.reads.add(r)
	return nil
}

// readAtRate is an open loop: reads arrive on time, whatever became of those
// before them, and their latency counts from when they were due.
func (t *trial) readAtRate(ctx context.Context, perSecond int, length time.Duration, rowOf func(n int) int) error {
	readers := newCrew(ctx)
	start, gap := time.Now(), time.Second/time.Duration(perSecond)
	for n := range int(length / gap) {
		due := start.Add(time.Duration(n) * gap)
		if sleep(readers.ctx, time.Until(due)) != nil {
			break
		}
		readers.start(func(ctx context.Context) error {
			return t.read(ctx, t.processes[n%len(t.processes)], rowOf(n), due)
		})
	}
	return readers.wait()
}

// inEachProcess starts a job in every process at the same moment.
func (t *trial) inEachProcess(ctx context.Context, job func(context.Context, process) error) error {
	readers, gate := newCrew(ctx), make(chan struct{})
	for _, p := range t.processes {
		readers.start(func(ctx context.Context) error {
			<-gate
			return job(ctx, p)
		})
	}
	close(gate)
	return readers.wait()
}

// readInAll is a closed loop: the processes share so many reads, and each makes
// one at a time.
func (t *trial) readInAll(ctx context.Context, reads int, rowOf func(n int) int) error {
	var taken atomic.Int64
	return t.inEachProcess(ctx, func(ctx context.Context, p process) error {
		for n := int(taken.Add(1)); n <= reads && ctx.Err() == nil; n = int(taken.Add(1)) {
			if err := t.read(ctx, p, rowOf(n-1), time.Now()); err != nil {
				return err
			}
		}
		return nil
	})
}

// readDuring is a closed loop in which each process reads, and pauses, for as
// long as event takes.
func (t *trial) readDuring(ctx context.Context, pause time.Duration, nextRow func() int, event func(context.Context) error) error {
	var over atomic.Bool
	keepReading := func(ctx context.Context, p process) (err error) {
		for err == nil && !over.Load() {
			if err = t.read(ctx, p, nextRow(), time.Now()); err == nil {
				err = sleep(ctx, pause)
			}
		}
		return err
	}
	return together(ctx,
		func(ctx context.Context) error { return t.inEachProcess(ctx, keepReading) },
		func(ctx context.Context) error {
			defer over.Store(true)
			return event(ctx)
		})
}
