// Package bitmap treats bytes as bits, numbered from the top bit of the first
// byte. Ranges of bits exclude their end.
package bitmap

import (
	"crypto/subtle"
	"encoding/binary"
	"math/bits"
)

// Get returns a bit. Those past the end are 0.
func Get(b []byte, bit int64) bool {
	return bit>>3 < int64(len(b)) && b[bit>>3]&(0x80>>(bit&7)) != 0
}

// Set changes a bit.
func Set(b []byte, bit int64, on bool) {
	if on {
		b[bit>>3] |= 0x80 >> (bit & 7)
	} else {
		b[bit>>3] &^= 0x80 >> (bit & 7)
	}
}

// Count returns the number of ones in a range.
func Count(b []byte, from, to int64) int64 {
	if from >= to {
		return 0
	}
	b = b[from>>3 : (to+7)>>3]
	// The range's first and last bytes may have bits that lie outside it.
	ones := -bits.OnesCount8(b[0]&^(0xff>>(from&7))) - bits.OnesCount8(b[len(b)-1]&^(0xff<<(-to&7)))
	for ; len(b) >= 32; b = b[32:] {
		ones += bits.OnesCount64(word(b)) + bits.OnesCount64(word(b[8:])) +
			bits.OnesCount64(word(b[16:])) + bits.OnesCount64(word(b[24:]))
	}
	for _, c := range b {
		ones += bits.OnesCount8(c)
	}
	return int64(ones)
}

// Index returns the first bit in a range that equals on, or -1.
func Index(b []byte, from, to int64, on bool) int64 {
	var other uint64
	if !on {
		other = ^other
	}
	for bit := from; bit < to; bit++ {
		for bit&7 == 0 && bit+64 < to && word(b[bit>>3:]) == other {
			bit += 64
		}
		if Get(b, bit) == on {
			return bit
		}
	}
	return -1
}

// An Op combines src into dst. src is no longer, and counts as padded with zeros.
type Op func(dst, src []byte)

// And is an [Op].
func And(dst, src []byte) {
	clear(dst[len(src):])
	combine(dst, src, func(x, y uint64) uint64 { return x & y })
}

// Or is an [Op].
func Or(dst, src []byte) { combine(dst, src, func(x, y uint64) uint64 { return x | y }) }

// Xor is an [Op].
func Xor(dst, src []byte) { subtle.XORBytes(dst, dst, src) }

// Invert flips every bit.
func Invert(b []byte) { combine(b, b, func(x, _ uint64) uint64 { return ^x }) }

func combine(dst, src []byte, op func(x, y uint64) uint64) {
	for ; len(src) >= 8; dst, src = dst[8:], src[8:] {
		binary.LittleEndian.PutUint64(dst, op(word(dst), word(src)))
	}
	for i, c := range src {
		dst[i] = byte(op(uint64(dst[i]), uint64(c)))
	}
}

func word(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }
