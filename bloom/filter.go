// Package bloom does the arithmetic of scalable Bloom filters, in bytes that it
// is given. Hashes, sizes and bit order are RedisBloom's, so the same items set
// the same bits in both.
package bloom

import (
	"encoding/binary"
	"math"
)

// TooLarge is the size given for a filter that no machine could hold.
const TooLarge = 1 << 60

// tightening scales each link's error rate from the one before, and the first
// from the filter's. Their sum then stays within the filter's.
const tightening = 0.5

// A Spec describes a new filter.
type Spec struct {
	ErrorRate float64 // between 0 and 1
	Capacity  uint64  // of the first link
	// Expansion is how many times larger each link is than the one before.
	// With 0 the filter does not grow.
	Expansion uint64
}

func (s Spec) firstLink() shape {
	if s.Expansion == 0 {
		return shape{s.Capacity, s.ErrorRate}
	}
	return shape{s.Capacity, s.ErrorRate * tightening}
}

// Size returns the bytes that a new filter needs.
func (s Spec) Size() int { return filterHeader + s.firstLink().size() }

// A Filter is its expansion in 64 bits, then a chain of links. Items are added
// to the last link and looked for in all.
type Filter []byte

const filterHeader = 8

// Init makes a filter in s.Size() bytes of zeros.
func Init(zeros []byte, s Spec) Filter {
	binary.LittleEndian.PutUint64(zeros, s.Expansion)
	link(zeros[filterHeader:]).init(s.firstLink())
	return zeros
}

func (f Filter) expansion() uint64 { return binary.LittleEndian.Uint64(f) }

func (f Filter) last() link {
	l := link(f[filterHeader:])
	for len(l.next()) > 0 {
		l = l.next()
	}
	return l
}

// Has reports whether the item may have been added. A nil filter has nothing.
func (f Filter) Has(h Hash) bool {
	if f == nil {
		return false
	}
	for l := link(f[filterHeader:]); len(l) > 0; l = l.next() {
		if l.has(h) {
			return true
		}
	}
	return false
}

// SizeForAdd returns the size that the filter needs to take one more item. ok
// is false if it is full and may not grow.
func (f Filter) SizeForAdd() (size int, ok bool) {
	if l := f.last(); l.get(linkCount) < l.get(linkCapacity) {
		return len(f), true
	}
	return len(f) + f.nextLink().size(), f.expansion() > 0
}

func (f Filter) nextLink() shape {
	l := f.last()
	return shape{l.get(linkCapacity) * f.expansion(), math.Float64frombits(l.get(linkErrorRate)) * tightening}
}

// Add adds an item that the filter does not have. f is the filter of oldSize
// bytes, padded with zeros to what [Filter.SizeForAdd] asked for.
func (f Filter) Add(h Hash, oldSize int) {
	if len(f) > oldSize {
		link(f[oldSize:]).init(f[:oldSize].nextLink())
	}
	f.last().add(h)
}
