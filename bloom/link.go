package bloom

import (
	"encoding/binary"
	"math"
)

// A link is a Bloom filter of fixed size: these 64-bit fields, then its bits,
// lowest bit of a byte first. It may have further links after it.
type link []byte

const (
	linkBytes     = 8 * iota // the length of the bits
	linkHashes               // the bits set for each item
	linkCapacity             // items
	linkCount                // items added
	linkErrorRate            // a float64
	linkHeader
)

// A shape is what a link is made for.
type shape struct {
	capacity  uint64
	errorRate float64
}

func (s shape) bitsPerItem() float64 {
	const ln2Squared = 0.480453013918201 // rounded as RedisBloom has it
	return -math.Log(s.errorRate) / ln2Squared
}

// size returns the bytes for a link of this shape, which may be [TooLarge].
func (s shape) size() int {
	bits := float64(s.capacity) * s.bitsPerItem()
	if bits >= TooLarge {
		return TooLarge
	}
	return linkHeader + (max(int(bits), 1)+63)/64*8
}

func (l link) init(s shape) {
	l.set(linkBytes, uint64(s.size()-linkHeader))
	l.set(linkHashes, uint64(math.Ceil(math.Ln2*s.bitsPerItem())))
	l.set(linkCapacity, s.capacity)
	l.set(linkErrorRate, math.Float64bits(s.errorRate))
}

func (l link) get(field int) uint64        { return binary.LittleEndian.Uint64(l[field:]) }
func (l link) set(field int, value uint64) { binary.LittleEndian.PutUint64(l[field:], value) }

func (l link) bits() []byte { return l[linkHeader:][:l.get(linkBytes)] }

// next returns the links after l, which may be none.
func (l link) next() link { return l[linkHeader+l.get(linkBytes):] }

func (l link) has(h Hash) bool {
	bits := l.bits()
	for i := range l.get(linkHashes) {
		if bit := (h.a + i*h.b) % (8 * uint64(len(bits))); bits[bit/8]>>(bit%8)&1 == 0 {
			return false
		}
	}
	return true
}

func (l link) add(h Hash) {
	bits := l.bits()
	for i := range l.get(linkHashes) {
		bit := (h.a + i*h.b) % (8 * uint64(len(bits)))
		bits[bit/8] |= 1 << (bit % 8)
	}
	l.set(linkCount, l.get(linkCount)+1)
}
