package index

import (
	"encoding/binary"
	"math/bits"

	"github.com/corral-cache/corral/store/internal/memory"
)

const bucketSlots = 12

// A bucket is one cache line.
type bucket struct {
	// tags holds a byte of each record's hash, or 0 for an empty slot.
	tags [bucketSlots]uint8
	// meta holds the number of records that found this bucket full and went on
	// to the next, and above it the bucket's due tick.
	meta uint32
	refs [bucketSlots]memory.Ref
}

const (
	overflowBits = 8
	// A count that reaches maxOverflow stays there until the segment is rebuilt.
	maxOverflow = 1<<overflowBits - 1
	// neverTick is the due tick of a bucket in which nothing is ever due.
	neverTick = 1<<(32-overflowBits) - 1
)

func (b *bucket) overflowed() bool { return b.meta&maxOverflow != 0 }

func (b *bucket) addOverflow(delta int32) {
	if b.meta&maxOverflow != maxOverflow {
		b.meta += uint32(delta)
	}
}

func (b *bucket) dueTick() uint32 { return b.meta >> overflowBits }

func (b *bucket) setDueTick(tick uint32) { b.meta = tick<<overflowBits | b.meta&maxOverflow }

func tagOf(hash uint64) uint8 { return max(uint8(hash), 1) }

// A slotSet has bit 8i set for slot i, and bit 8i+1 for slot 8+i.
type slotSet uint64

const allSlots slotSet = 0x0101_0101_0303_0303

func (s slotSet) first() int {
	bit := bits.TrailingZeros64(uint64(s))
	return bit>>3 | bit&1<<3
}

func (s slotSet) rest() slotSet { return s & (s - 1) }

// match returns the slots that have the tag, comparing eight at a time.
func (b *bucket) match(tag uint8) slotSet {
	const low7 = 0x7f7f_7f7f_7f7f_7f7f
	want := uint64(tag) * 0x0101_0101_0101_0101
	x := binary.LittleEndian.Uint64(b.tags[:8]) ^ want
	y := uint64(binary.LittleEndian.Uint32(b.tags[8:])) ^ want
	// The top bit of a byte survives only if the byte was zero.
	return slotSet(^(x&low7+low7|x|low7)>>7|^(y&low7+low7|y|low7)>>6) & allSlots
}

func (b *bucket) occupied() slotSet { return allSlots &^ b.match(0) }
