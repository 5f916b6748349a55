package index

import (
	"math/rand/v2"
	"testing"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/memory"
)

type record struct {
	hash uint64
	due  int64
}

// A model is an index beside a map of what it should hold.
type model struct {
	Index
	t       *testing.T
	random  *rand.Rand
	live    map[memory.Ref]record
	lastRef memory.Ref
}

func newModel(t *testing.T) *model {
	t.Helper()
	m := &model{t: t, random: rand.New(rand.NewPCG(1, 2)), live: make(map[memory.Ref]record)}
	pool := new(memory.Pool)
	var err error
	if m.Index, err = New(pool, m); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		m.Close()
		pool.Close()
		if held := pool.Held(); held != 0 {
			t.Errorf("%d bytes of segments have leaked", held)
		}
	})
	return m
}

func (m *model) Prefetch(memory.Ref) {}

func (m *model) Describe(ref memory.Ref) (hash uint64, due int64) {
	r, ok := m.live[ref]
	if !ok {
		m.t.Fatalf("the index still refers to record %d", ref)
	}
	return r.hash, r.due
}

func (m *model) add(hash uint64, due int64) memory.Ref {
	m.lastRef++
	m.live[m.lastRef] = record{hash, due}
	if err := m.Insert(hash, m.lastRef, due); err != nil {
		m.t.Fatal(err)
	}
	return m.lastRef
}

// grow adds n records that never fall due.
func (m *model) grow(n int) []memory.Ref {
	refs := make([]memory.Ref, n)
	for i := range refs {
		refs[i] = m.add(m.random.Uint64(), expiry.Never)
	}
	return refs
}

func (m *model) slotOf(ref memory.Ref) Slot {
	slot, found := m.Find(m.live[ref].hash, func(other memory.Ref) bool { return other == ref })
	if !found || slot.Ref() != ref {
		m.t.Fatalf("record %d is lost", ref)
	}
	return slot
}

func (m *model) setDue(ref memory.Ref, due int64) {
	m.Update(m.slotOf(ref), ref, due)
	m.live[ref] = record{m.live[ref].hash, due}
}

func (m *model) remove(refs ...memory.Ref) {
	for _, ref := range refs {
		m.Remove(m.slotOf(ref))
		if _, found := m.Find(m.live[ref].hash, func(other memory.Ref) bool { return other == ref }); found {
			m.t.Fatalf("record %d outlives its removal", ref)
		}
		delete(m.live, ref)
	}
}

func (m *model) shrinkFully(budget int) {
	for done := false; !done; {
		var work int
		if work, done = m.Shrink(budget); work > budget+segmentBuckets+mergeLoad {
			m.t.Fatalf("Shrink(%d) did %d work", budget, work)
		}
	}
}

func (m *model) check() {
	m.t.Helper()
	if m.Len() != len(m.live) {
		m.t.Fatalf("Len() = %d, want %d", m.Len(), len(m.live))
	}
	for ref := range m.live {
		m.slotOf(ref)
	}
	segments, records := 0, 0
	for p := Position(0); p < End; p += m.segmentAt(p).width() {
		segments++
		records += len(m.segmentAt(p).appendRefs(nil))
	}
	if records != len(m.live) || m.Bytes() != segments*segmentBytes {
		m.t.Fatalf("%d segments hold %d records; Bytes() = %d, Len() = %d", segments, records, m.Bytes(), m.Len())
	}
}
