package main

import (
	"math/rand/v2"
)

// A workload's tape names each key as often as these limits allow, and at
// least once. Repeats make the distance between two uses of a key vary as it
// does in random traffic; a single permutation would fix it at the maximum.
const (
	maxTapeBytes = 256 << 20
	maxTapeDraws = 4_000_000
)

// A tape is a run of requests encoded beforehand, so that sending them costs
// nothing but the system call.
type tape []batch

// A batch is one pipeline of requests.
type batch struct {
	wire     []byte
	requests int
}

// recordWorkload returns a tape that covers w's keys evenly, in random order.
func recordWorkload(w workload) tape {
	size, draws := newEncoder(w.request, w.data.valueSize).measure()
	repeats := max(1, min(maxTapeBytes/size*draws, maxTapeDraws)/w.data.keys)
	return record(w.request, w.data.valueSize, shuffled(w.data.keys, repeats), w.depth)
}

// record encodes requests, depth to a batch, until it has used all the numbers.
func record(request template, valueSize int, numbers []int, depth int) tape {
	enc := newEncoder(request, valueSize)
	size, draws := enc.measure()
	requests := (len(numbers) + draws - 1) / draws
	drawn := 0
	draw := func() int {
		drawn++
		return numbers[(drawn-1)%len(numbers)]
	}

	var t tape
	// Batches lie side by side, so that playing them reads memory in order.
	wire := make([]byte, 0, requests*size)
	for ; requests > 0; requests -= depth {
		n := min(requests, depth)
		for range n {
			wire = enc.appendRequest(wire, draw)
		}
		t = append(t, batch{wire, n})
		wire = wire[len(wire):]
	}
	return t
}

// shuffled returns each number below n, repeats times, in random order.
func shuffled(n, repeats int) []int {
	numbers := rand.Perm(n * repeats)
	for i := range numbers {
		numbers[i] %= n
	}
	return numbers
}
