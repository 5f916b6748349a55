package main

import (
	"slices"
	"strings"
	"testing"
)

func TestRepliesAreCountedHoweverTheyAreSplit(t *testing.T) {
	replies := []string{
		"+OK\r\n",
		":-12\r\n",
		"$0\r\n\r\n",
		"$-1\r\n",
		"$9\r\n-ERR\r\n*2\n\r\n",
		"*0\r\n",
		"*-1\r\n",
		"*3\r\n*2\r\n:1\r\n$1\r\na\r\n*0\r\n$2\r\nbc\r\n",
	}
	stream := []byte(strings.Join(replies, ""))
	completedWithin := func(length int) (n int) {
		for _, reply := range replies {
			if length -= len(reply); length >= 0 {
				n++
			}
		}
		return n
	}

	for size := 1; size <= len(stream); size++ {
		var c replyCounter
		fed, counted := 0, 0
		for piece := range slices.Chunk(stream, size) {
			n, err := c.feed(piece)
			fed += len(piece)
			counted += n
			if want := completedWithin(fed); err != nil || counted != want {
				t.Fatalf("pieces of %d, after %d bytes: %d replies, %v; want %d", size, fed, counted, err, want)
			}
		}
	}
}

func TestRepliesAreChecked(t *testing.T) {
	d := dataset{valueSize: 2}
	for _, test := range []struct {
		name   string
		want   marker
		stream string
		valid  bool
	}{
		{"hits", d.values(1), "$2\r\nxx\r\n$2\r\nxx\r\n", true},
		{"miss after a hit", d.values(1), "$2\r\nxx\r\n$-1\r\n", false},
		{"wrong size", d.values(1), "$1\r\nx\r\n", false},
		{"miss in an array", d.values(2), "*2\r\n$2\r\nxx\r\n$-1\r\n", false},
		{"lease hit", d.values(1), "*4\r\n+hit\r\n$2\r\nxx\r\n$-1\r\n:-1\r\n", true},
		{"lease miss", d.values(1), "*4\r\n+miss\r\n$-1\r\n$5\r\ntoken\r\n:10\r\n", false},
		{"intended miss", miss, "$-1\r\n", true},
		{"unintended hit", miss, "$2\r\nxx\r\n", false},
		{"error", marker{}, "-ERR no\r\n", false},
		{"error in an array", marker{}, "*1\r\n-ERR no\r\n", false},
		{"bad length", marker{}, "$x\r\n", false},
		{"empty line", marker{}, "\r\n", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := replyCounter{want: test.want}
			if _, err := c.feed([]byte(test.stream)); (err == nil) != test.valid {
				t.Errorf("error is %v, want valid = %t", err, test.valid)
			}
		})
	}
}
