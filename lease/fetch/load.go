package fetch

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
)

// load runs a loader on a goroutine of its own, so that it has a result even
// if the loader panics, calls [runtime.Goexit] or ignores its context.
func (c *Cache) load(ctx context.Context, req request) result {
	if c.opts.LoadTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.opts.LoadTimeout)
		defer cancel()
	}
	done := make(chan result, 1)
	go func() {
		r := result{err: errLoaderExited}
		defer func() {
			if cause := recover(); cause != nil {
				r.err = fmt.Errorf("fetch: loader panicked: %v\n%s", cause, debug.Stack())
			}
			done <- r
		}()
		value, err := req.load(ctx)
		r = result{string(value), err}
	}()
	select {
	case r := <-done:
		return r
	case <-ctx.Done():
		return result{err: fmt.Errorf("fetch: load: %w", ctx.Err())}
	}
}

var errLoaderExited = errors.New("fetch: loader ended its goroutine")
