package lcs_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/corral-cache/corral/commands/lcs"
)

// longest works the length out with a whole table.
func longest(a, b []byte) int {
	table := make([][]int, len(a)+1)
	for i := range table {
		table[i] = make([]int, len(b)+1)
		for j := 1; i > 0 && j <= len(b); j++ {
			table[i][j] = max(table[i-1][j], table[i][j-1])
			if a[i-1] == b[j-1] {
				table[i][j] = table[i-1][j-1] + 1
			}
		}
	}
	return table[len(a)][len(b)]
}

func TestRunsFormALongestCommonSubsequence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	word := func() []byte {
		w := make([]byte, random.IntN(30))
		for i := range w {
			w[i] = "abc"[random.IntN(3)]
		}
		return w
	}
	for range 2000 {
		a, b := word(), word()
		runs, length := lcs.Find(a, b)
		total, next := 0, lcs.Run{A: len(a), B: len(b)}
		for i, run := range runs {
			endA, endB := run.A+run.Length, run.B+run.Length
			joinsNext := i > 0 && endA == next.A && endB == next.B
			if run.Length < 1 || endA > next.A || endB > next.B || joinsNext || !slices.Equal(a[run.A:endA], b[run.B:endB]) {
				t.Fatalf("%q and %q: run %d of %v is wrong", a, b, i, runs)
			}
			total, next = total+run.Length, run
		}
		if want := longest(a, b); length != want || total != want {
			t.Fatalf("%q and %q: length %d with runs of %d, want %d", a, b, length, total, want)
		}
	}
}

func TestTiesGoAsInRedis(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want []lcs.Run
	}{
		{"ohmytext", "mynewtext", []lcs.Run{{A: 4, B: 5, Length: 4}, {A: 2, B: 0, Length: 2}}},
		{"ab", "ba", []lcs.Run{{A: 1, B: 0, Length: 1}}},
		{"aa", "a", []lcs.Run{{A: 1, B: 0, Length: 1}}},
	} {
		if got, _ := lcs.Find([]byte(test.a), []byte(test.b)); !slices.Equal(got, test.want) {
			t.Errorf("%q and %q: got %v, want %v", test.a, test.b, got, test.want)
		}
	}
}
