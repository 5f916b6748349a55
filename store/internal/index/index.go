// Package index maps hashes to references of records, and grows without pauses.
//
// It is an extendible hash table. A hash has a [Position], and a directory
// maps the top bits of a position to a segment of 128 buckets. A full segment
// splits in two by the next bit, so no insertion moves more than one segment's
// records. Segments and buckets are in the order of their positions, so a
// position is a cursor that survives every split and merge.
//
// The index stores no keys. It keeps a byte of each hash, and asks its owner
// for the rest when it rebuilds a segment. The hash must be one that clients
// cannot predict.
//
// Each bucket, each segment and the index also keep a lower bound on when their
// records fall due, so that a sweep skips whatever has nothing to do.
package index

import (
	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/memory"
)

// A Position is a place in the order of the index, from 0 up to [End].
type Position uint64

const positionBits = 32

// End is the position after the last.
const End Position = 1 << positionBits

// positionOf bends the top of a hash so that positions are twice as crowded at
// one end as at the other. With even positions all segments would fill and
// split together, and memory per record would swing by a factor of two.
func positionOf(hash uint64) Position {
	x := hash >> (64 - positionBits)
	return Position((2*x + x*x>>positionBits) / 3)
}

// Records is what an index needs to know about the things that it refers to.
type Records interface {
	// Prefetch hints that ref is about to be read.
	Prefetch(ref memory.Ref)
	// Describe returns a record's hash and when it falls due.
	Describe(ref memory.Ref) (hash uint64, due int64)
}

// An Index is not safe for concurrent use.
type Index struct {
	routes    []route // by the top depth bits of a position
	depth     uint8
	hint      *Hint
	directory []*segment // like routes
	count     int
	segments  int
	earliest  int64    // no record that a sweep has passed is due before this
	swept     Position // how far the sweep in progress has come
	shrunk    Position // likewise for Shrink
	records   Records
	pool      *memory.Pool
}

// New returns an empty index that takes its segments from pool.
func New(pool *memory.Pool, records Records) (Index, error) {
	s, err := newSegment(pool)
	if err != nil {
		return Index{}, err
	}
	s.reset(0, 0)
	x := Index{directory: []*segment{s}, segments: 1, earliest: expiry.Never, records: records, pool: pool}
	x.setRoutes([]route{s.route}, 0)
	return x, nil
}

// Close returns the segments to the pool. The records are the owner's to free.
func (x *Index) Close() {
	for p := Position(0); p < End; p += x.segmentAt(p).width() {
		x.pool.Put(x.segmentAt(p).span)
	}
	x.setRoutes(nil, 0)
	*x = Index{}
}

// Len returns the number of records.
func (x *Index) Len() int { return x.count }

// Bytes returns the memory that the segments take.
func (x *Index) Bytes() int { return x.segments * segmentBytes }

func (x *Index) segmentAt(p Position) *segment {
	return x.directory[p>>((positionBits-x.depth)&63)]
}

func (x *Index) routeAt(p Position) route {
	return x.routes[p>>((positionBits-x.depth)&63)]
}

// A Slot is where a record's reference stands. It is valid until the next
// Insert or Shrink.
type Slot struct {
	bucket   *bucket
	position uint32
	index    uint8
}

// Ref returns the reference in the slot.
func (s Slot) Ref() memory.Ref { return s.bucket.refs[s.index] }

// Find returns the slot of the record with this hash for which is reports true.
func (x *Index) Find(hash uint64, is func(memory.Ref) bool) (Slot, bool) {
	p := positionOf(hash)
	r := x.routeAt(p)
	home, tag := r.home(p), tagOf(hash)
	for at := home; ; {
		b := r.bucket(at)
		for set := b.match(tag); set != 0; set = set.rest() {
			if i := set.first(); is(b.refs[i]) {
				return Slot{b, uint32(p), uint8(i)}, true
			}
		}
		if at = following(at); !b.overflowed() || at == home {
			return Slot{}, false
		}
	}
}

// PrefetchRecords starts loading up to size bytes of the records that a search
// for hash is likely to read. It looks two buckets far, which covers nearly all.
func (x *Index) PrefetchRecords(hash uint64, arena *memory.Arena, size uint32) {
	p := positionOf(hash)
	r := x.routeAt(p)
	b := r.bucket(r.home(p))
	set := b.match(tagOf(hash))
	if set == 0 && b.overflowed() {
		b = r.bucket(following(r.home(p)))
		set = b.match(tagOf(hash))
	}
	for ; set != 0; set = set.rest() {
		arena.Prefetch(b.refs[set.first()], size)
	}
}

// Insert adds a record that is not in the index yet.
func (x *Index) Insert(hash uint64, ref memory.Ref, due int64) error {
	p := positionOf(hash)
	for x.segmentAt(p).count >= splitLoad {
		if err := x.split(p); err != nil {
			return err
		}
	}
	x.segmentAt(p).place(hash, ref, due)
	x.earliest = min(x.earliest, due)
	x.count++
	return nil
}

// Update gives the record in slot a new reference and due time.
func (x *Index) Update(slot Slot, ref memory.Ref, due int64) {
	slot.bucket.refs[slot.index] = ref
	if due != expiry.Never {
		x.segmentAt(Position(slot.position)).noteDue(slot.bucket, due)
		x.earliest = min(x.earliest, due)
	}
}

// Remove takes the record in slot out of the index. It moves no other record,
// so it may be called during a walk.
func (x *Index) Remove(slot Slot) {
	s := x.segmentAt(Position(slot.position))
	for at := s.home(Position(slot.position)); s.bucket(at) != slot.bucket; at = following(at) {
		s.bucket(at).addOverflow(-1)
	}
	slot.bucket.tags[slot.index] = 0
	s.count--
	x.count--
}
