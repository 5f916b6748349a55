package index

import (
	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/memory"
)

const (
	// A segment is small enough to rebuild in some tens of microseconds.
	bucketBits     = 7
	segmentBuckets = 1 << bucketBits
	segmentBytes   = segmentBuckets * bucketBytes

	// splitLoad is where probes start to run long.
	splitLoad = segmentBuckets * bucketSlots * 7 / 8
	// Two segments merge when the result would be far from splitting again.
	mergeLoad = splitLoad / 2

	maxDepth = positionBits - bucketBits

	// A due tick is 1<<tickShift ms, so that a bucket sees three days ahead.
	tickShift = 4
)

// A segment is a small hash table of the records whose positions share their
// top depth bits. The next bits pick a record's home bucket. If that is full,
// the record goes to the next bucket with room, wrapping around.
type segment struct {
	route
	count int32
	// No record is due before earliest, nor one in a bucket before that
	// bucket's tick, which counts from epoch.
	earliest int64
	epoch    int64
	span     memory.Span
}

func newSegment(pool *memory.Pool) (*segment, error) {
	span, err := pool.Get(segmentBytes)
	if err != nil {
		return nil, err
	}
	return &segment{span: span}, nil
}

func (s *segment) reset(depth uint8, epoch int64) {
	s.route, s.count, s.earliest, s.epoch = newRoute(s.span, depth), 0, expiry.Never, epoch
	for at := range uint8(segmentBuckets) {
		*s.bucket(at) = bucket{meta: neverTick << overflowBits}
	}
}

// place adds a record to a segment that has room for it.
func (s *segment) place(hash uint64, ref memory.Ref, due int64) {
	for at := s.home(positionOf(hash)); ; at = following(at) {
		b := s.bucket(at)
		if empty := b.match(0); empty != 0 {
			i := empty.first()
			b.tags[i], b.refs[i] = tagOf(hash), ref
			s.noteDue(b, due)
			s.count++
			return
		}
		b.addOverflow(+1)
	}
}

// noteDue records that something in b falls due then. Rounding and saturating
// both err early, which costs a visit and loses nothing.
func (s *segment) noteDue(b *bucket, due int64) {
	if due == expiry.Never {
		return
	}
	s.earliest = min(s.earliest, due)
	tick := min(max(due-s.epoch, 0)>>tickShift, neverTick-1)
	b.setDueTick(min(b.dueTick(), uint32(tick)))
}

// appendRefs appends the reference of every record.
func (s *segment) appendRefs(refs []memory.Ref) []memory.Ref {
	for at := range uint8(segmentBuckets) {
		b := s.bucket(at)
		for set := b.occupied(); set != 0; set = set.rest() {
			refs = append(refs, b.refs[set.first()])
		}
	}
	return refs
}
