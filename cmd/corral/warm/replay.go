package warm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/corral-cache/corral/lease/fetch"
)

var errTooManyFailures = errors.New("too many failures")

// A Replay loads a list of keys into a cache.
type Replay struct {
	Cache       *fetch.Cache
	Load        func(ctx context.Context, key string) ([]byte, error)
	TTL         time.Duration
	Concurrency int
	// MaxFailures stops the replay, to spare an origin in trouble. Zero is no limit.
	MaxFailures int
	// Each key after the first waits for Pace. Progress is logged at each Report.
	Pace, Report <-chan time.Time
	// Log gets the progress and each failure.
	Log io.Writer

	mu    sync.Mutex // also orders writes to Log
	tally Tally
}

// A Tally counts keys by what became of them.
type Tally struct {
	Total, Loaded, Present, Busy, Missing, Failed int
}

func (t Tally) done() int { return t.Loaded + t.Present + t.Busy + t.Missing + t.Failed }

func (t Tally) String() string {
	return fmt.Sprintf("%d of %d keys: %d loaded, %d present, %d busy, %d missing, %d failed",
		t.done(), t.Total, t.Loaded, t.Present, t.Busy, t.Missing, t.Failed)
}

// Run starts on the keys in order. It returns an error unless every key was
// reached and none failed.
func (r *Replay) Run(ctx context.Context, keys []string) (Tally, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r.tally = Tally{Total: len(keys)}

	queue := make(chan string)
	var workers, reporter sync.WaitGroup
	for range min(r.Concurrency, len(keys)) {
		workers.Go(func() {
			for key := range queue {
				if failures := r.warm(ctx, key); r.MaxFailures > 0 && failures >= r.MaxFailures {
					stop(errTooManyFailures)
				}
			}
		})
	}
	reporter.Go(func() { r.report(ctx) })
	r.feed(ctx, keys, queue)
	workers.Wait()
	stop(nil)
	reporter.Wait()

	switch t := r.tally; {
	case t.done() < t.Total:
		return t, fmt.Errorf("stopped with %d of %d keys to go: %w", t.Total-t.done(), t.Total, context.Cause(ctx))
	case t.Failed > 0:
		return t, fmt.Errorf("%d of %d keys failed", t.Failed, t.Total)
	default:
		return t, nil
	}
}

// feed keeps the pace before a lease is taken, so that no live reader waits for it.
func (r *Replay) feed(ctx context.Context, keys []string, queue chan<- string) {
	defer close(queue)
	for i, key := range keys {
		if i > 0 {
			select {
			case <-r.Pace:
			case <-ctx.Done():
				return
			}
		}
		queue <- key
	}
}

// warm handles one key, and returns how many have failed so far.
func (r *Replay) warm(ctx context.Context, key string) (failures int) {
	outcome, err := r.Cache.Warm(ctx, key, r.TTL, func(ctx context.Context) ([]byte, error) { return r.Load(ctx, key) })

	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case outcome == fetch.Loaded:
		r.tally.Loaded++
	case outcome == fetch.Present:
		r.tally.Present++
	case outcome == fetch.Busy:
		r.tally.Busy++
	case outcome == fetch.Missing:
		r.tally.Missing++
	case ctx.Err() == nil: // A key that was cut short has not failed.
		r.tally.Failed++
		fmt.Fprintf(r.Log, "%s: %v\n", spell(key), err)
	}
	return r.tally.Failed
}

func (r *Replay) report(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.Report:
			r.mu.Lock()
			fmt.Fprintln(r.Log, r.tally)
			r.mu.Unlock()
		}
	}
}
