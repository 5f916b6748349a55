// Package lcs finds a longest common subsequence of two byte strings.
package lcs

// A Run is a stretch of the subsequence that is unbroken in both strings.
type Run struct {
	A, B   int // where it starts in each
	Length int
}

// Find returns the runs of a longest common subsequence, last first, and its
// length. Among those of equal length it picks the one that Redis picks.
//
// It fills the usual table of prefixes, but keeps only two rows of lengths and
// a bit for each cell, which says the way back.
func Find(a, b []byte) (runs []Run, length int) {
	if len(a) == 0 || len(b) == 0 {
		return nil, 0
	}
	dropsA := make([]uint64, (len(a)*len(b)+63)/64)
	above, row := make([]uint32, len(b)+1), make([]uint32, len(b)+1)
	for i := range a {
		for j := range b {
			switch {
			case a[i] == b[j]:
				row[j+1] = above[j] + 1
			case above[j+1] > row[j]:
				row[j+1] = above[j+1]
				cell := uint(i*len(b) + j)
				dropsA[cell/64] |= 1 << (cell % 64)
			default:
				row[j+1] = row[j]
			}
		}
		above, row = row, above
	}

	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0; {
		switch cell := uint(i*len(b) + j); {
		case a[i] == b[j]:
			runs = extend(runs, i, j)
			i, j = i-1, j-1
		case dropsA[cell/64]>>(cell%64)&1 != 0:
			i--
		default:
			j--
		}
	}
	return runs, int(above[len(b)])
}

// extend adds a match that comes before all those in runs.
func extend(runs []Run, i, j int) []Run {
	if n := len(runs) - 1; n >= 0 && runs[n].A == i+1 && runs[n].B == j+1 {
		runs[n] = Run{i, j, runs[n].Length + 1}
		return runs
	}
	return append(runs, Run{i, j, 1})
}
