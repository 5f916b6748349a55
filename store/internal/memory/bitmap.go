package memory

import "math/bits"

// A bitmap has one bit for each unit of a chunk.
type bitmap [chunkUnits / 64]uint64

// next returns the first position at or after from whose bit equals set, or
// chunkUnits if there is none.
func (m *bitmap) next(from int, set bool) int {
	for from < chunkUnits {
		word := m[from/64]
		if !set {
			word = ^word
		}
		if word >>= from % 64; word != 0 {
			return from + bits.TrailingZeros64(word)
		}
		from += 64 - from%64
	}
	return chunkUnits
}

// assign makes n bits from start equal set, and returns how many it changed.
func (m *bitmap) assign(start, n int, set bool) (changed int) {
	for n > 0 {
		width := min(n, 64-start%64)
		mask := ^uint64(0) >> (64 - width) << (start % 64)
		word := &m[start/64]
		if set {
			mask &^= *word
		} else {
			mask &= *word
		}
		*word ^= mask
		changed += bits.OnesCount64(mask)
		start += width
		n -= width
	}
	return changed
}
