package main

import (
	"fmt"
	"strings"
)

// A workload is one row of a throughput table.
type workload struct {
	name       string
	data       dataset
	request    template
	want       marker
	depth      int // requests in flight on each connection
	corralOnly bool
}

func (w workload) String() string { return fmt.Sprintf("%s, depth %d", w.name, w.depth) }

const (
	get      template = "GET <key>"
	set      template = "SET <key> <value>"
	setEx    template = "SET <key> <value> EX 3600"
	bloomAdd template = "BF.ADD f <key>"
)

var (
	standard = stringsOf(1_000_000, 64)
	few      = stringsOf(1000, 64)
	tiny     = stringsOf(1_000_000, 8)
	medium   = stringsOf(100_000, 1<<10)
	large    = stringsOf(10_000, 16<<10)
	huge     = stringsOf(200, 1<<20)
	expiring = dataset{keys: 1_000_000, valueSize: 64, fill: setEx}
	cached   = dataset{keys: 1_000_000, valueSize: 64, fill: setEx + " GRACE 60"}
	counters = dataset{keys: 1_000_000, fill: "SET <key> 0"}
	bitmap   = dataset{keys: 1_000_000, fill: "SETBIT bitmap <number> 0"}
	filter   = dataset{keys: 1_000_000, setup: "BF.RESERVE f 0.01 10000000", fill: bloomAdd}

	ok   = marker{"+OK", 1}
	one  = marker{":1", 1}
	miss = marker{"$-1", 1}
)

var headline = []workload{
	{name: "GET", data: standard, request: get, want: standard.values(1), depth: 64},
	{name: "SET", data: standard, request: set, want: ok, depth: 64},
	{name: "GET", data: standard, request: get, want: standard.values(1), depth: 16},
	{name: "SET", data: standard, request: set, want: ok, depth: 16},
	{name: "GET", data: standard, request: get, want: standard.values(1), depth: 1},
	{name: "SET", data: standard, request: set, want: ok, depth: 1},
}

var commands = []workload{
	{name: "SET EX", data: expiring, request: setEx, want: ok, depth: 64},
	{name: "EXPIRE", data: expiring, request: "EXPIRE <key> 3600", want: one, depth: 64},
	{name: "INCR", data: counters, request: "INCR <key>", depth: 64},
	{name: "GET miss", data: standard, request: "GET <absent>", want: miss, depth: 64},
	{name: "MGET of 10", data: standard, request: "MGET" + times(10, " <key>"), want: standard.values(10), depth: 16},
	{name: "MSET of 10", data: standard, request: "MSET" + times(10, " <key> <value>"), want: ok, depth: 16},
	{name: "GET of 1,000 keys", data: few, request: get, want: few.values(1), depth: 64},
	{name: "SET of 1,000 keys", data: few, request: set, want: ok, depth: 64},
	{name: "GET 8 B", data: tiny, request: get, want: tiny.values(1), depth: 64},
	{name: "SET 8 B", data: tiny, request: set, want: ok, depth: 64},
	{name: "GET 1 KB", data: medium, request: get, want: medium.values(1), depth: 16},
	{name: "SET 1 KB", data: medium, request: set, want: ok, depth: 16},
	{name: "GET 16 KB", data: large, request: get, want: large.values(1), depth: 4},
	{name: "SET 16 KB", data: large, request: set, want: ok, depth: 4},
	{name: "GET 1 MB", data: huge, request: get, want: huge.values(1), depth: 1},
	{name: "SET 1 MB", data: huge, request: set, want: ok, depth: 1},
	{name: "SETBIT", data: bitmap, request: "SETBIT bitmap <number> 1", depth: 64},
	{name: "BITCOUNT 16 KB", data: large, request: "BITCOUNT <key>", depth: 16},
	{name: "BF.ADD of known items", data: filter, request: bloomAdd, depth: 64, corralOnly: true},
	{name: "BF.EXISTS hit", data: filter, request: "BF.EXISTS f <key>", want: one, depth: 64, corralOnly: true},
}

func times(n int, arguments string) template { return template(strings.Repeat(arguments, n)) }
