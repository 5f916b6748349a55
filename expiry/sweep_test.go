package expiry_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/corral-cache/corral/expiry"
)

const interval = expiry.SweepInterval * time.Millisecond

// sliceTimes sweeps for n slices, in a synctest bubble, and returns when each
// began. A round ends after every perRound slices, and each takes cost.
func sliceTimes(t *testing.T, n, perRound int, cost time.Duration) (times []time.Duration) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		start := time.Now()
		expiry.Sweep(ctx, expiry.SystemClock{}, func() bool {
			times = append(times, time.Since(start))
			if len(times) == n {
				cancel()
			} else {
				time.Sleep(cost)
			}
			return len(times)%perRound == 0
		})
	})
	return times
}

func TestRoundsStartEveryIntervalHoweverLongTheyTake(t *testing.T) {
	for _, cost := range []time.Duration{0, interval / 2, 3 * interval} {
		period := max(interval, cost)
		got, want := sliceTimes(t, 3, 1, cost), []time.Duration{0, period, 2 * period}
		if !slices.Equal(got, want) {
			t.Errorf("rounds of %v began at %v, want %v", cost, got, want)
		}
	}
}

func TestSlicesPauseBrieflyAndStopWithTheContext(t *testing.T) {
	times := sliceTimes(t, 4, 100, 0)
	if len(times) != 4 {
		t.Fatalf("%d slices ran, want 4", len(times))
	}
	for i := range times[1:] {
		if pause := times[i+1] - times[i]; pause <= 0 || pause > time.Millisecond {
			t.Errorf("the pause after slice %d was %v", i, pause)
		}
	}
}
