package index

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/memory"
)

func TestIndexMatchesAMapThroughSplitsAndMerges(t *testing.T) {
	hashes := map[string]func(*rand.Rand) uint64{
		"uniform":    (*rand.Rand).Uint64,
		"zero tag":   func(r *rand.Rand) uint64 { return r.Uint64() &^ 0xff },
		"lopsided":   func(r *rand.Rand) uint64 { return r.Uint64() >> r.IntN(8) },
		"few hashes": func(r *rand.Rand) uint64 { return r.Uint64N(200) * 0x9e37_79b9_7f4a_7c15 },
	}
	for name, hash := range hashes {
		t.Run(name, func(t *testing.T) {
			m := newModel(t)
			var refs []memory.Ref
			for _, target := range []int{8000, 500, 5000, 0} {
				for len(refs) != target {
					// One step in eight goes against the trend.
					if len(refs) == 0 || (len(refs) < target) == (m.random.IntN(8) != 0) {
						refs = append(refs, m.add(hash(m.random), expiry.Never))
					} else {
						i, last := m.random.IntN(len(refs)), len(refs)-1
						m.remove(refs[i])
						refs[i], refs = refs[last], refs[:last]
					}
					if m.random.IntN(100) == 0 {
						m.Shrink(1)
					}
				}
				m.check()
			}
		})
	}
}

func TestCollidingHashesWrapAroundAndSaturateOverflowCounts(t *testing.T) {
	m := newModel(t)
	refs := make([]memory.Ref, 2*maxOverflow)
	for i := range refs {
		refs[i] = m.add(math.MaxUint64, expiry.Never) // at home in the last bucket
	}
	m.check()
	m.remove(refs[:len(refs)-1]...)
	m.check()
}

func TestRemovalUndoesOverflow(t *testing.T) {
	m := newModel(t)
	m.remove(m.grow(splitLoad)...)
	for at := range uint8(segmentBuckets) {
		if m.segmentAt(0).bucket(at).overflowed() {
			t.Errorf("bucket %d of an empty index sends searches on", at)
		}
	}
}

func TestUpdateReplacesTheReference(t *testing.T) {
	m := newModel(t)
	for _, ref := range m.grow(3000) {
		m.Update(m.slotOf(ref), ^ref, expiry.Never)
		m.live[^ref] = m.live[ref]
		delete(m.live, ref)
	}
	m.check()
}

func TestShrinkReturnsToOneSegment(t *testing.T) {
	for _, records := range []int{2000, 20_000} {
		for _, budget := range []int{1, 1 << 20} {
			m := newModel(t)
			m.remove(m.grow(records)[100:]...)
			m.shrinkFully(budget)
			m.check()
			if m.Bytes() != segmentBytes || len(m.directory) != 1 {
				t.Errorf("%d records, budget %d: %d bytes and %d directory entries are left",
					records, budget, m.Bytes(), len(m.directory))
			}
		}
	}
}

func TestMemoryPerRecordIsSteadyDuringGrowth(t *testing.T) {
	m := newModel(t)
	m.grow(30_000)
	var perRecord []float64
	for range 30 {
		m.grow(1000)
		perRecord = append(perRecord, float64(m.Bytes())/float64(m.Len()))
	}
	if least, most := slices.Min(perRecord), slices.Max(perRecord); most > 10 || most > 1.2*least {
		t.Errorf("a record takes from %.1f to %.1f bytes", least, most)
	}
}

func TestMatchFindsExactlyTheSlotsWithTheTag(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	// These are the bytes at which carries between neighbors would show.
	tags := []uint8{0, 1, 0x7f, 0x80, 0x81, 0xff}
	for range 2000 {
		var b bucket
		var got, want []int
		tag := tags[random.IntN(len(tags))]
		for i := range b.tags {
			if b.tags[i] = tags[random.IntN(len(tags))]; b.tags[i] == tag {
				want = append(want, i)
			}
		}
		for set := b.match(tag); set != 0; set = set.rest() {
			got = append(got, set.first())
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("match(%#x) in %x = %v, want %v", tag, b.tags, got, want)
		}
	}
}
