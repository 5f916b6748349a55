//go:build interop

package interop

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
	"github.com/corral-cache/corral/tests/internal/wire"
)

func TestRedisCLIOneShot(t *testing.T) {
	eachServer(t, func(t *testing.T, server *proc.Server) {
		for _, step := range []struct{ args, want string }{
			{"SET k hello", "OK\n"},
			{"GET k", "hello\n"},
			{"--no-raw MGET k absent", "1) \"hello\"\n2) (nil)\n"},
			{"-3 --no-raw CONFIG GET databases", "1# \"databases\" => \"16\"\n"},
			{"-n 1 EXISTS k", "0\n"},
			{"-r 2 INCR n", "1\n2\n"},
			{"--no-raw INCR k", "(error) ERR value is not an integer or out of range\n"},
		} {
			if got := output(t, tool(t, "redis-cli", server, strings.Fields(step.args)...)); got != step.want {
				t.Errorf("redis-cli %s printed %q, want %q", step.args, got, step.want)
			}
		}
	})
}

func TestRedisCLIPipeAndScan(t *testing.T) {
	const perPrefix = 10_000
	var commands [][]string
	var users []string
	for i := range perPrefix {
		users = append(users, fmt.Sprintf("user:%05d", i))
		commands = append(commands, []string{"SET", users[i], "v"}, []string{"SET", fmt.Sprint("page:", i), "v"})
	}
	eachServer(t, func(t *testing.T, server *proc.Server) {
		pipe := tool(t, "redis-cli", server, "--pipe")
		pipe.Stdin = bytes.NewReader(wire.Encode(commands...))
		if got, want := output(t, pipe), fmt.Sprintf("errors: 0, replies: %d\n", len(commands)); !strings.HasSuffix(got, want) {
			t.Fatalf("--pipe printed %q, want it to end in %q", got, want)
		}

		// SCAN may return a key twice.
		scanned := strings.Fields(output(t, tool(t, "redis-cli", server, "--scan", "--pattern", "user:*")))
		slices.Sort(scanned)
		if scanned = slices.Compact(scanned); !slices.Equal(scanned, users) {
			t.Errorf("--scan printed %d distinct keys, want the %d that match", len(scanned), len(users))
		}
	})
}

func TestRedisBenchmarkRunsWithoutWarning(t *testing.T) {
	eachServer(t, func(t *testing.T, server *proc.Server) {
		const requests = "2000"
		printed := output(t, tool(t, "redis-benchmark", server, "-t", "ping,set,get,incr,mset", "-n", requests, "--csv"))

		var firstColumn []string
		for line := range strings.Lines(printed) {
			cell, _, _ := strings.Cut(line, ",")
			firstColumn = append(firstColumn, strings.Trim(cell, `"`))
		}
		if want := []string{"test", "PING_INLINE", "PING_MBULK", "SET", "GET", "INCR", "MSET (10 keys)"}; !slices.Equal(firstColumn, want) {
			t.Errorf("want a row for each of %q and nothing else, got\n%s", want, printed)
		}
		counter := fixture.Dial(t, server.Addr, wire.RESP2).Must("GET counter:__rand_int__")
		if counter.Text != requests {
			t.Errorf("the counter is %v after %s INCRs", counter, requests)
		}
	})
}
