package entry

import (
	"bytes"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/corral-cache/corral/expiry"
)

// lengths favors the point at which the header widens.
var lengths = rapid.OneOf(rapid.IntRange(0, 600), rapid.IntRange(250, 260), rapid.Just(70_000))

func drawBytes(t *rapid.T, label string) []byte {
	b := make([]byte, lengths.Draw(t, label+" length"))
	first := rapid.Byte().Draw(t, label+" first byte")
	for i := range b {
		b[i] = first + byte(i%251)
	}
	return b
}

var lifetimes = rapid.Custom(func(t *rapid.T) (life expiry.Lifetime) {
	if rapid.Bool().Draw(t, "timed") {
		life.Deadline = rapid.Int64Min(1).Draw(t, "deadline")
		if rapid.Bool().Draw(t, "cache entry") {
			life.Grace = rapid.Int64Min(0).Draw(t, "grace")
			life.TTL = rapid.Int64Range(1, math.MaxUint32).Draw(t, "TTL")
			life.LoadTime = rapid.Int64Range(0, math.MaxUint32).Draw(t, "load time")
			life.Moved = rapid.Int64Range(0, expiry.MaxShift).Draw(t, "moved")
		}
	}
	return life
})

func dirtyBlock(size int) Entry { return bytes.Repeat([]byte{0xff}, size) }

func TestEntryRoundTripsInExactlyItsSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind, life := rapid.Byte().Draw(t, "kind"), lifetimes.Draw(t, "life")
		key, value := drawBytes(t, "key"), drawBytes(t, "value")
		e := dirtyBlock(Size(len(key), len(value), life))
		e.Write(kind, key, value, len(value), life)

		if e.Kind() != kind || !bytes.Equal(e.Key(), key) || !bytes.Equal(e.Value(), value) {
			t.Fatalf("got kind %d, key %x, value %x", e.Kind(), e.Key(), e.Value())
		}
		if e.Lifetime() != life || e.Timed() != (life.Deadline != 0) {
			t.Fatalf("got lifetime %+v, timed %t", e.Lifetime(), e.Timed())
		}
		for _, now := range []int64{life.Deadline, expiry.After(life.Deadline, 1), life.GoneAt()} {
			if got, want := e.Phase(now), life.Phase(now); got != want {
				t.Fatalf("Phase(%d) = %d, want %d", now, got, want)
			}
		}
		if cap(e.Key()) != len(key) || cap(e.Value()) != len(value) {
			t.Fatal("appending to the key or the value would overwrite the entry")
		}
	})
}

func TestRewriteInPlaceKeepsThePrefix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key, value := drawBytes(t, "key"), drawBytes(t, "value")
		e := dirtyBlock(150_000)
		e.Write(1, key, value, len(value), lifetimes.Draw(t, "life"))
		for range 4 {
			size, life := lengths.Draw(t, "size"), lifetimes.Draw(t, "life")
			value = value[:min(size, len(value))]
			e.Write(1, key, e.Value()[:len(value)], size, life)

			if !bytes.Equal(e.Key(), key) || len(e.Value()) != size || !bytes.HasPrefix(e.Value(), value) {
				t.Fatalf("got key %x, value %x", e.Key(), e.Value())
			}
			if e.Lifetime() != life {
				t.Fatalf("got lifetime %+v", e.Lifetime())
			}
		}
	})
}

func TestSizeOfOrdinaryKeys(t *testing.T) {
	for _, test := range []struct {
		keyLen, valueLen int
		deadline         int64
		overhead         int
	}{
		{0, 0, 0, 4},
		{16, 32, 1, 12},
		{255, 255, 0, 4},
		{256, 0, 0, 10},
		{0, 256, 1, 18},
	} {
		size := Size(test.keyLen, test.valueLen, expiry.Lifetime{Deadline: test.deadline})
		if got := size - test.keyLen - test.valueLen; got != test.overhead {
			t.Errorf("%+v: got an overhead of %d", test, got)
		}
	}
}

// A TTL that wrapped to zero would make a cache entry an ordinary key.
func TestLongTimesSaturate(t *testing.T) {
	life := expiry.Lifetime{Deadline: 1, TTL: 1 << 32, LoadTime: 1 << 40}
	e := dirtyBlock(Size(0, 0, life))
	e.Write(1, nil, nil, 0, life)
	if got := e.Lifetime(); got.TTL != math.MaxUint32 || got.LoadTime != math.MaxUint32 {
		t.Errorf("got %+v", got)
	}
}
