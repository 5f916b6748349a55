package expiry

import (
	"context"
	"time"
)

const (
	// SweepInterval is the time between rounds of the sweeper, and so the
	// longest that an expired entry waits before one starts.
	SweepInterval = 100

	// breather separates the slices of a round. It is a real sleep, since
	// runtime.Gosched does not poll the network: on one core, clients would
	// wait for the whole round.
	breather = 200 * time.Microsecond
)

// Sweep runs a round every [SweepInterval] until ctx ends. A round calls slice
// until it reports that it is done, and lets clients in between calls.
func Sweep(ctx context.Context, clock Clock, slice func() (done bool)) {
	tick := make(chan struct{}, 1)
	for {
		// Set first, so that time which passes during the round counts.
		stop := clock.At(clock.Now().UnixMilli()+SweepInterval, func() { tick <- struct{}{} })
		for !slice() && ctx.Err() == nil {
			time.Sleep(breather)
		}
		select {
		case <-tick:
		case <-ctx.Done():
			stop()
			return
		}
	}
}
