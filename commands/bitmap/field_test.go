package bitmap_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/corral-cache/corral/commands/bitmap"
)

func randomField(random *rand.Rand) bitmap.Field {
	f := bitmap.Field{Offset: random.Int64N(20), Width: 1 + random.Int64N(64)}
	f.Signed = f.Width == 64 || random.IntN(2) == 0
	return f
}

// randomNumber favours those next to a power of two, where fields overflow.
func randomNumber(random *rand.Rand) int64 {
	if random.IntN(4) == 0 {
		return int64(random.Uint64()) >> random.IntN(64)
	}
	return (math.MinInt64>>random.IntN(64) + random.Int64N(3) - 1) * (1 - 2*random.Int64N(2))
}

// fit applies a policy in arithmetic that cannot overflow.
func fit(f bitmap.Field, n *big.Int, policy bitmap.Overflow) (_ int64, ok bool) {
	span, low := new(big.Int).Lsh(big.NewInt(1), uint(f.Width)), new(big.Int)
	if f.Signed {
		low.Neg(span).Rsh(low, 1)
	}
	laps, rest := new(big.Int).DivMod(new(big.Int).Sub(n, low), span, new(big.Int))
	switch {
	case laps.Sign() == 0 || policy == bitmap.Wrap:
		return rest.Add(rest, low).Int64(), true
	case laps.Sign() < 0:
		return low.Int64(), policy == bitmap.Saturate
	default:
		return span.Add(span, low).Sub(span, big.NewInt(1)).Int64(), policy == bitmap.Saturate
	}
}

func TestFieldArithmeticAgreesWithBigIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 20_000 {
		f, n, policy := randomField(random), randomNumber(random), bitmap.Overflow(random.IntN(3))

		exact := big.NewInt(n)
		if !f.Signed {
			exact.SetUint64(uint64(n))
		}
		want, wantOK := fit(f, exact, policy)
		if got, ok := f.Fit(n, policy); ok != wantOK || ok && got != want {
			t.Fatalf("%+v.Fit(%d, %d) = %d, %t, want %d, %t", f, n, policy, got, ok, want, wantOK)
		}

		old, amount := want, randomNumber(random)
		want, wantOK = fit(f, exact.Add(big.NewInt(old), big.NewInt(amount)), policy)
		if got, ok := f.Add(old, amount, policy); ok != wantOK || ok && got != want {
			t.Fatalf("%+v.Add(%d, %d, %d) = %d, %t, want %d, %t", f, old, amount, policy, got, ok, want, wantOK)
		}
	}
}

func TestFieldChangesOnlyItsOwnBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		f := randomField(random)
		n, _ := fit(f, big.NewInt(randomNumber(random)), bitmap.Wrap)
		b := randomBitmap(random, f.Bytes())
		before := spell(b)
		want := before[:f.Offset] + fmt.Sprintf("%064b", uint64(n))[64-f.Width:] + before[f.Offset+f.Width:]
		if f.Set(b, n); spell(b) != want || f.Get(b) != n {
			t.Fatalf("%+v set to %d reads %d in %s, want %s", f, n, f.Get(b), spell(b), want)
		}
	}
}

func TestFieldReadsZerosPastTheEnd(t *testing.T) {
	if got := (bitmap.Field{Offset: 4, Width: 8}).Get([]byte{0xff}); got != 0xf0 {
		t.Errorf("got %#x", got)
	}
}
