package index

import (
	"math/rand/v2"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/memory"
)

// Scan visits the records from position from to the end of its home bucket's
// range, and returns the position after them. Following the positions from 0
// to [End] visits exactly once each record that is there throughout, whatever
// happens between calls. visit may remove its record.
func (x *Index) Scan(from Position, visit func(memory.Ref)) (next Position) {
	s := x.segmentAt(from)
	next = endOf(from, s.width()/segmentBuckets)
	home := s.home(from)
	for at := home; ; {
		b := s.bucket(at)
		x.prefetchAll(b)
		for set := b.occupied(); set != 0; set = set.rest() {
			ref := b.refs[set.first()]
			hash, _ := x.records.Describe(ref)
			if p := positionOf(hash); from <= p && p < next {
				visit(ref)
			}
		}
		if at = following(at); !b.overflowed() || at == home {
			return next
		}
	}
}

func (x *Index) prefetchAll(b *bucket) {
	for set := b.occupied(); set != 0; set = set.rest() {
		x.records.Prefetch(b.refs[set.first()])
	}
}

// Rewrite replaces each reference in the segment at from by what change returns
// for it. It returns the position after the segment, and the work done. Unlike
// Scan it reads no record, but a merge between calls makes it repeat some.
func (x *Index) Rewrite(from Position, change func(memory.Ref) memory.Ref) (next Position, work int) {
	s := x.segmentAt(from)
	for at := range uint8(segmentBuckets) {
		b := s.bucket(at)
		for set := b.occupied(); set != 0; set = set.rest() {
			ref := &b.refs[set.first()]
			*ref = change(*ref)
		}
	}
	return endOf(from, s.width()), 1 + int(s.count)
}

// Random returns a record of an index that is not empty.
func (x *Index) Random() memory.Ref {
	p := positionOf(rand.Uint64())
	s := x.segmentAt(p)
	for s.count == 0 {
		p = endOf(p, s.width()) % End
		s = x.segmentAt(p)
	}
	// Every slot is as likely as any other, so every record in s is too.
	for {
		n := rand.N(segmentBuckets * bucketSlots)
		if b := s.bucket(uint8(n / bucketSlots)); b.tags[n%bucketSlots] != 0 {
			return b.refs[n%bucketSlots]
		}
	}
}

// Sweep visits every record that is due at now, and some that are not. visit
// may update or remove its record, and returns when that is next due. Sweep
// does about budget records' worth of work, and reports how much it did and
// whether it has finished. If not, the next call goes on from there.
func (x *Index) Sweep(now int64, budget int, visit func(memory.Ref) (due int64)) (work int, done bool) {
	if x.swept == 0 {
		if x.earliest > now {
			return 0, true
		}
		x.earliest = expiry.Never
	}
	for {
		s := x.segmentAt(x.swept)
		work++
		if s.earliest <= now {
			work += x.sweepSegment(s, now, visit)
		}
		x.earliest = min(x.earliest, s.earliest)
		if x.swept = endOf(x.swept, s.width()) % End; x.swept == 0 || work >= budget {
			return work, x.swept == 0
		}
	}
}

// sweepSegment also moves the segment's epoch up to now, so that its ticks
// never run out.
func (x *Index) sweepSegment(s *segment, now int64, visit func(memory.Ref) int64) (work int) {
	// Reading all the buckets costs about as much as visiting this many records.
	work = segmentBuckets / 8
	epoch := s.epoch
	s.earliest, s.epoch = expiry.Never, now>>tickShift<<tickShift
	for at := range uint8(segmentBuckets) {
		b := s.bucket(at)
		tick := b.dueTick()
		if tick == neverTick {
			continue
		}
		b.setDueTick(neverTick)
		// Tick 0 also stands for times before the epoch, if the clock went back.
		if due := epoch + int64(tick)<<tickShift; tick != 0 && due > now {
			s.noteDue(b, due)
			continue
		}
		x.prefetchAll(b)
		for set := b.occupied(); set != 0; set = set.rest() {
			s.noteDue(b, visit(b.refs[set.first()]))
			work++
		}
	}
	return work
}
