package drill

import (
	"context"
	"sync"
	"time"
)

// A crew is goroutines of which the first to fail stops the rest.
type crew struct {
	ctx     context.Context
	stop    context.CancelCauseFunc
	running sync.WaitGroup
}

func newCrew(ctx context.Context) *crew {
	c := &crew{}
	c.ctx, c.stop = context.WithCancelCause(ctx)
	return c
}

func (c *crew) start(job func(context.Context) error) {
	c.running.Go(func() {
		if err := job(c.ctx); err != nil {
			c.stop(err)
		}
	})
}

// wait returns when every job has, with the reason if they were stopped.
func (c *crew) wait() error {
	c.running.Wait()
	defer c.stop(nil)
	return context.Cause(c.ctx)
}

// together runs jobs as a crew.
func together(ctx context.Context, jobs ...func(context.Context) error) error {
	c := newCrew(ctx)
	for _, job := range jobs {
		c.start(job)
	}
	return c.wait()
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return context.Cause(ctx)
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// repeat pauses and takes a step, so many times.
func repeat(ctx context.Context, times int, pause time.Duration, step func() error) error {
	for range times {
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
