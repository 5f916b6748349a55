package index

import (
	"testing"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/memory"
)

const (
	start = 1_800_000_000_000
	day   = 24 * 60 * 60 * 1000
)

// sweep makes one call of Sweep, which removes what is due.
func (m *model) sweep(now int64, budget int) (visits int, done bool) {
	_, done = m.Sweep(now, budget, func(ref memory.Ref) int64 {
		visits++
		if _, due := m.Describe(ref); due > now {
			return due
		}
		m.remove(ref)
		return expiry.Never
	})
	if visits > budget+splitLoad {
		m.t.Fatalf("a sweep with a budget of %d made %d visits", budget, visits)
	}
	return visits, done
}

func (m *model) sweepFully(now int64) (visits int) {
	for done := false; !done; {
		var more int
		more, done = m.sweep(now, 100)
		visits += more
	}
	return visits
}

func (m *model) checkNothingDue(now int64) {
	m.t.Helper()
	for ref, r := range m.live {
		if r.due <= now {
			m.t.Fatalf("record %d has been due for %d ms", ref, now-r.due)
		}
	}
}

func TestSweepMissesNothingThroughResizesAndClockJumps(t *testing.T) {
	m := newModel(t)
	spans := []int64{20, 1000, day, 10 * day, 10_000 * day}
	span := func() int64 { return 1 + m.random.Int64N(spans[m.random.IntN(len(spans))]) }
	now := int64(start)
	for range 100 {
		// Stop part of the way, so that what follows happens during a sweep.
		m.sweep(now, 1)
		for range m.random.IntN(150) {
			m.add(m.random.Uint64(), now+span())
		}
		for range 50 {
			if ref := 1 + memory.Ref(m.random.IntN(int(m.lastRef)+1)); m.live[ref].due != 0 {
				m.setDue(ref, now+span())
			}
		}
		if m.random.IntN(10) == 0 {
			m.remove(m.grow(6000)...)
			m.sweep(now, 3)
			m.shrinkFully(100)
		}
		m.sweepFully(now)

		now += []int64{1, 16, 300, day / 2, 4 * day, -40, -2 * day}[m.random.IntN(7)]
		m.sweepFully(now)
		m.checkNothingDue(now)
	}
	m.check()
}

func TestSweepFindsARecordAtItsVeryMillisecond(t *testing.T) {
	const horizon = neverTick << tickShift
	for _, after := range []int64{1, 15, 16, 17, horizon - 17, horizon, horizon + 1, 1000 * day, expiry.Never - 1 - start} {
		m := newModel(t)
		m.add(0, start) // Sweeping it brings the epoch to the present.
		m.sweepFully(start)
		m.add(m.random.Uint64(), start+after)
		m.sweepFully(start + after - 1)
		m.sweepFully(start + after)
		if m.Len() != 0 {
			t.Errorf("a record due after %d ms was missed", after)
		}
	}
}

func TestSweepSkipsWhatIsNotDue(t *testing.T) {
	m := newModel(t)
	for i := range int64(20_000) {
		m.add(m.random.Uint64(), start+100*i)
	}
	m.sweepFully(start + 10_000) // A segment's first sweep visits all of it.
	if visits := m.sweepFully(start + 10_000); visits != 0 {
		t.Errorf("%d visits with nothing due", visits)
	}
	if visits := m.sweepFully(start + 11_000); visits > 10*2*bucketSlots {
		t.Errorf("%d visits for 10 records due", visits)
	}
	m.checkNothingDue(start + 11_000)
}

func TestSweepWithNoBudgetForgetsNothing(t *testing.T) {
	m := newModel(t)
	m.add(0, start)
	m.sweep(start, 0)
	m.sweepFully(start)
	m.checkNothingDue(start)
}
