package bloom

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"testing"
)

func newFilter(s Spec) Filter { return Init(make([]byte, s.Size()), s) }

// add does what BF.ADD does. ok is false if the filter is full.
func add(f Filter, h Hash) (_ Filter, ok bool) {
	if f.Has(h) {
		return f, true
	}
	size, ok := f.SizeForAdd()
	if !ok || size >= TooLarge {
		return f, false
	}
	grown := append(f, make([]byte, size-len(f))...) //nolint:gocritic // Add needs the old length too.
	grown.Add(h, len(f))
	return grown, true
}

func id(n int) Hash { return HashOf([]byte("id:" + strconv.Itoa(n))) }

// The expected values are RedisBloom's replies to BF.SCANDUMP and BF.DEBUG.
func TestLinksHaveRedisBloomsBits(t *testing.T) {
	f := newFilter(Spec{ErrorRate: 0.01, Capacity: 2, Expansion: 3})
	for _, item := range []byte("abcdefghij") {
		f, _ = add(f, HashOf([]byte{item}))
	}
	type fields struct{ hashes, capacity, count uint64 }
	wantFields := []fields{{8, 2, 2}, {9, 6, 6}, {10, 18, 2}}
	wantBits := []string{
		"0244208c10520921",
		"1109c046c4412d12389040dd418d018f",
		"0000080002020800600080100002040000010041000400100040020081000020",
	}

	var gotFields []fields
	var gotBits []string
	for l := link(f[filterHeader:]); len(l) > 0; l = l.next() {
		gotFields = append(gotFields, fields{l.get(linkHashes), l.get(linkCapacity), l.get(linkCount)})
		gotBits = append(gotBits, hex.EncodeToString(l.bits()))
	}
	if !slices.Equal(gotFields, wantFields) {
		t.Errorf("got links %+v, want %+v", gotFields, wantFields)
	}
	if !slices.Equal(gotBits, wantBits) {
		t.Errorf("got bits %v, want %v", gotBits, wantBits)
	}
}

func TestFalsePositivesAreRedisBlooms(t *testing.T) {
	const added, asked, want = 5000, 100_000, 726
	f := newFilter(Spec{ErrorRate: 0.01, Capacity: 1000, Expansion: 2})
	for n := range added {
		f, _ = add(f, id(n))
	}
	positives := 0
	for n := range added + asked {
		switch has := f.Has(id(n)); {
		case n < added && !has:
			t.Fatalf("item %d is lost", n)
		case n >= added && has:
			positives++
		}
	}
	if positives != want {
		t.Errorf("got %d false positives, want %d", positives, want)
	}
}

func TestFixedFilterTakesExactlyItsCapacity(t *testing.T) {
	f := newFilter(Spec{ErrorRate: 1e-6, Capacity: 50})
	for n := range 51 {
		if _, ok := add(f, id(n)); ok != (n < 50) {
			t.Fatalf("adding item %d: got %t", n, ok)
		}
	}
}

func TestChainEndsWhenItsErrorRateUnderflows(t *testing.T) {
	f := newFilter(Spec{ErrorRate: 1e-320, Capacity: 1, Expansion: 1})
	for n := range 100 {
		var ok bool
		if f, ok = add(f, id(n)); !ok {
			return
		}
	}
	t.Error("the chain grows on with an error rate of zero")
}

func TestSizeAtTheExtremes(t *testing.T) {
	const smallest = filterHeader + linkHeader + 8
	if got := (Spec{ErrorRate: 0.99, Capacity: 1}).Size(); got != smallest {
		t.Errorf("the smallest filter takes %d bytes, want %d", got, smallest)
	}
	for _, s := range []Spec{
		{ErrorRate: 0.01, Capacity: math.MaxUint64},
		{ErrorRate: math.SmallestNonzeroFloat64, Capacity: 1, Expansion: 2},
	} {
		if got := s.Size(); got < TooLarge {
			t.Errorf("%+v takes %d bytes, want TooLarge", s, got)
		}
	}
}

func TestNilFilterHasNothing(t *testing.T) {
	if Filter(nil).Has(id(0)) {
		t.Error("a nil filter has an item")
	}
}
