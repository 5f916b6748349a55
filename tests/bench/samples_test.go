package main

import "testing"

func TestOverBestPeer(t *testing.T) {
	for _, test := range []struct {
		name  string
		costs samples
		want  string
	}{
		{"pairs rounds", samples{corral: {1, 4, 9}, "A": {2, 20, 18}}, "0.50x"},
		{"keeps to one peer", samples{corral: {2, 2, 2}, "A": {1, 4, 4}, "B": {5, 1, 5}}, "0.50x"},
		{"even rounds", samples{corral: {1, 2}, "A": {1, 1}}, "1.50x"},
		{"no peer", samples{corral: {1}}, dash},
		{"no Corral", samples{"A": {1}}, dash},
	} {
		if got := formatRatio(test.costs.overBestPeer()); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}
