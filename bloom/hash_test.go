package bloom

import (
	"encoding/binary"
	"testing"
)

// SMHasher's verification hashes the hashes of items of every length to 255.
func TestMurmurPassesSMHashersVerification(t *testing.T) {
	const want = 0x1f0d3804
	var item, hashes []byte
	for n := range 256 {
		hashes = binary.LittleEndian.AppendUint64(hashes, murmur64A(item, uint64(256-n)))
		item = append(item, byte(n))
	}
	if got := uint32(murmur64A(hashes, 0)); got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}
