package main

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/tidwall/redcon"
)

func TestTapeCoversKeysEvenly(t *testing.T) {
	// 150 requests of two keys leave the last batch short.
	const keys, repeats, depth = 100, 3, 16
	var used []string
	for _, b := range record("MSET <key> <value> <key> <value>", 4, shuffled(keys, repeats), depth) {
		requests, err := redcon.NewReader(bytes.NewReader(b.wire)).ReadCommands()
		if err != nil || len(requests) != b.requests || b.requests > depth {
			t.Fatalf("a batch of %d holds %d requests: %v", b.requests, len(requests), err)
		}
		for _, r := range requests {
			used = append(used, string(r.Args[1]), string(r.Args[3]))
		}
	}

	var want []string
	for i := range keys * repeats {
		want = append(want, fmt.Sprintf("key:%012d", i/repeats))
	}
	if slices.IsSorted(used) {
		t.Error("keys are not shuffled")
	}
	if slices.Sort(used); !slices.Equal(used, want) {
		t.Errorf("used %v, want each of %d keys %d times", used, keys, repeats)
	}
}
