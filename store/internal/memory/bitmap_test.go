package memory

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBitmapMatchesASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var m bitmap
	model := make([]bool, chunkUnits)
	for range 2000 {
		start, set := random.IntN(chunkUnits), random.IntN(2) == 0
		n := min(random.IntN(200), chunkUnits-start)
		want := 0
		for i := start; i < start+n; i++ {
			if model[i] != set {
				model[i] = set
				want++
			}
		}
		if got := m.assign(start, n, set); got != want {
			t.Fatalf("assign(%d, %d, %t) = %d, want %d", start, n, set, got, want)
		}

		from, set := random.IntN(chunkUnits+1), random.IntN(2) == 0
		want = chunkUnits
		if i := slices.Index(model[from:], set); i >= 0 {
			want = from + i
		}
		if got := m.next(from, set); got != want {
			t.Fatalf("next(%d, %t) = %d, want %d", from, set, got, want)
		}
	}
}
