package bitmap_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/corral-cache/corral/commands/bitmap"
)

// randomBitmap has long runs of zeros or ones, which are skipped a word at a time.
func randomBitmap(random *rand.Rand, size int) []byte {
	b := bytes.Repeat([]byte{byte(0xff * random.IntN(2))}, size)
	for range random.IntN(1 + size>>random.IntN(6)) {
		b[random.IntN(size)] = byte(random.Uint32())
	}
	return b
}

// spell returns a character for each bit.
func spell(b []byte) string {
	var s strings.Builder
	for _, c := range b {
		fmt.Fprintf(&s, "%08b", c)
	}
	return s.String()
}

func TestCountAndIndexAgreeWithAString(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 5000 {
		b := randomBitmap(random, random.IntN(100))
		to := random.Int64N(int64(8*len(b) + 1))
		from := random.Int64N(to + 1)
		bits := spell(b)[from:to]
		if got, want := bitmap.Count(b, from, to), strings.Count(bits, "1"); got != int64(want) {
			t.Fatalf("Count(%x, %d, %d) = %d, want %d", b, from, to, got, want)
		}
		for on, digit := range map[bool]string{false: "0", true: "1"} {
			want := int64(strings.Index(bits, digit))
			if want >= 0 {
				want += from
			}
			if got := bitmap.Index(b, from, to, on); got != want {
				t.Fatalf("Index(%x, %d, %d, %t) = %d, want %d", b, from, to, on, got, want)
			}
		}
	}
}

func TestOpsAgreeWithBytes(t *testing.T) {
	for name, test := range map[string]struct {
		op    bitmap.Op
		model func(x, y byte) byte
	}{
		"And":    {bitmap.And, func(x, y byte) byte { return x & y }},
		"Or":     {bitmap.Or, func(x, y byte) byte { return x | y }},
		"Xor":    {bitmap.Xor, func(x, y byte) byte { return x ^ y }},
		"Invert": {func(dst, _ []byte) { bitmap.Invert(dst) }, func(x, _ byte) byte { return ^x }},
	} {
		random := rand.New(rand.NewPCG(1, 0))
		for range 500 {
			dst := randomBitmap(random, random.IntN(40))
			src := randomBitmap(random, random.IntN(len(dst)+1))
			want := make([]byte, len(dst))
			copy(want, src)
			for i := range want {
				want[i] = test.model(dst[i], want[i])
			}
			got := bytes.Clone(dst)
			if test.op(got, src); !bytes.Equal(got, want) {
				t.Fatalf("%s(%x, %x) = %x, want %x", name, dst, src, got, want)
			}
		}
	}
}
