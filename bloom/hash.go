package bloom

import "encoding/binary"

// A Hash stands for an item: its i'th bit in a filter is a + i×b, modulo the
// number of bits.
type Hash struct{ a, b uint64 }

// HashOf hashes an item as RedisBloom does.
func HashOf(item []byte) Hash {
	a := murmur64A(item, murmurFactor)
	return Hash{a, murmur64A(item, a)}
}

const (
	murmurFactor = 0xc6a4a7935bd1e995
	murmurShift  = 47
)

// murmur64A is Austin Appleby's MurmurHash64A, as on a little-endian machine.
func murmur64A(data []byte, seed uint64) uint64 {
	h := seed ^ uint64(len(data))*murmurFactor
	for ; len(data) >= 8; data = data[8:] {
		k := binary.LittleEndian.Uint64(data) * murmurFactor
		h = (h ^ (k^k>>murmurShift)*murmurFactor) * murmurFactor
	}
	if len(data) > 0 {
		for i, c := range data {
			h ^= uint64(c) << (8 * i)
		}
		h *= murmurFactor
	}
	h = (h ^ h>>murmurShift) * murmurFactor
	return h ^ h>>murmurShift
}
