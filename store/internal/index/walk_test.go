package index

import (
	"math"
	"testing"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/memory"
)

func TestScanVisitsStableRecordsOnceWhileTheIndexResizes(t *testing.T) {
	m := newModel(t)
	stable := m.grow(400)
	visits := make(map[memory.Ref]int)
	var passing []memory.Ref
	merges := 0
	for p := Position(0); p < End; {
		p = m.Scan(p, func(ref memory.Ref) { visits[ref]++ })
		switch {
		case m.random.IntN(20) != 0:
		case passing == nil:
			passing = m.grow(5000)
		default:
			m.remove(passing...)
			passing = nil
			before := m.segments
			m.shrinkFully(100)
			merges += before - m.segments
		}
	}
	if merges == 0 {
		t.Error("the run never merged segments")
	}
	for _, ref := range stable {
		if visits[ref] == 0 {
			t.Errorf("record %d was missed", ref)
		}
	}
	for ref, n := range visits {
		if n > 1 {
			t.Errorf("record %d was visited %d times", ref, n)
		}
	}
}

func TestScanMayRemoveWhatItVisits(t *testing.T) {
	m := newModel(t)
	m.grow(3000)
	for range 300 {
		m.add(math.MaxUint64, expiry.Never)
	}
	for p := Position(0); p < End; {
		p = m.Scan(p, func(ref memory.Ref) { m.remove(ref) })
	}
	if m.Len() != 0 {
		t.Errorf("%d records were missed", m.Len())
	}
}

func TestRewriteReplacesEveryReferenceOnce(t *testing.T) {
	m := newModel(t)
	m.grow(5000)
	rewritten := make(map[memory.Ref]record)
	for p := Position(0); p < End; {
		p, _ = m.Rewrite(p, func(ref memory.Ref) memory.Ref {
			rewritten[^ref] = m.live[ref]
			return ^ref
		})
	}
	m.live = rewritten
	m.check()
}

func TestRandomReachesEveryRecordOfASparseIndex(t *testing.T) {
	m := newModel(t)
	m.remove(m.grow(10_000)[3:]...)
	seen := make(map[memory.Ref]bool)
	for draws := 0; len(seen) < m.Len(); draws++ {
		ref := m.Random()
		if _, ok := m.live[ref]; !ok || draws == 10_000 {
			t.Fatalf("draw %d gave record %d, having seen %v", draws, ref, seen)
		}
		seen[ref] = true
	}
}
