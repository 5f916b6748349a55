package expiry_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/corral-cache/corral/expiry"
)

// eachClock runs test on each kind of clock. Inside a synctest bubble, sleeping
// moves the system clock and takes no time.
func eachClock(t *testing.T, test func(t *testing.T, clock expiry.Clock, advance func(time.Duration))) {
	t.Helper()
	t.Run("system", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			test(t, expiry.SystemClock{}, func(d time.Duration) {
				time.Sleep(d)
				synctest.Wait()
			})
		})
	})
	t.Run("manual", func(t *testing.T) {
		clock := expiry.NewManualClock(time.UnixMilli(1_000_000))
		test(t, clock, clock.Advance)
	})
}

func TestAlarmRingsOnceAtItsInstant(t *testing.T) {
	eachClock(t, func(t *testing.T, clock expiry.Clock, advance func(time.Duration)) {
		var rings atomic.Int32
		clock.At(clock.Now().UnixMilli()+10, func() { rings.Add(1) })
		advance(10*time.Millisecond - 1)
		if rings.Load() != 0 {
			t.Fatal("the alarm rang early")
		}
		for _, d := range []time.Duration{1, time.Hour} {
			if advance(d); rings.Load() != 1 {
				t.Fatalf("the alarm rang %d times", rings.Load())
			}
		}
	})
}

func TestStoppedAndEndlessAlarmsStaySilent(t *testing.T) {
	eachClock(t, func(t *testing.T, clock expiry.Clock, advance func(time.Duration)) {
		stop := clock.At(clock.Now().UnixMilli()+10, func() { t.Error("a stopped alarm rang") })
		stop()
		stop = clock.At(expiry.Never, func() { t.Error("an alarm for Never rang") })
		advance(1000 * time.Hour)
		stop()
	})
}

func TestAlarmMaySetAnotherInThePast(t *testing.T) {
	eachClock(t, func(t *testing.T, clock expiry.Clock, advance func(time.Duration)) {
		var rang atomic.Bool
		clock.At(clock.Now().UnixMilli()+1, func() { clock.At(0, func() { rang.Store(true) }) })
		if advance(time.Millisecond); !rang.Load() {
			t.Error("an alarm for a past instant did not ring")
		}
	})
}
