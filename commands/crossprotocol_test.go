package commands_test

import (
	"testing"

	"github.com/corral-cache/corral/commands"
)

// Any web page can make a browser send these to a port on loopback.
func TestBodyOfAnHTTPRequestDoesNotRun(t *testing.T) {
	f := newFixture(t)
	for _, start := range []string{"POST / HTTP/1.1\r\n", "PUT / HTTP/1.1\r\nHost: localhost\r\n"} {
		p := f.connect()
		if p.turn(start + "\r\nSET k v\r\n"); p.state != commands.Closing {
			t.Errorf("%q left the client in state %d", start, p.state)
		}
		f.connect().expect("GET k\r\n", null, commands.Drained)
	}
}
