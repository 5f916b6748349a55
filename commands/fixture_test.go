package commands_test

import (
	"slices"
	"testing"
	"time"

	"github.com/corral-cache/corral/commands"
	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/expiry"
)

const (
	ok   = "+OK\r\n"
	pong = "+PONG\r\n"
	null = "$-1\r\n"
)

// A fixture is an engine with a clock that its test moves. Its sweeper does not
// run, so everything happens on the test's goroutine.
type fixture struct {
	*commands.Engine
	t     *testing.T
	clock *expiry.ManualClock
}

// newFixture takes the names and values of settings in turn.
func newFixture(t *testing.T, settings ...string) *fixture {
	t.Helper()
	s := config.Default()
	for pair := range slices.Chunk(settings, 2) {
		if err := s.Set(pair[0], pair[1]); err != nil {
			t.Fatal(err)
		}
	}
	clock := expiry.NewManualClock(time.Unix(1_700_000_000, 0))
	f := &fixture{commands.NewEngine(s, clock), t, clock}
	t.Cleanup(f.Close)
	return f
}

// A peer does for a client what a connection would.
type peer struct {
	*commands.Client
	t     *testing.T
	in    []byte // what the client has not consumed
	state commands.State
	woken bool
}

func (f *fixture) connect() *peer {
	p := &peer{t: f.t}
	p.Client = f.Connect(commands.Peer{
		Backlog: func() (int, int) { return 0, 0 },
		Wake:    func() { p.woken = true },
	})
	f.t.Cleanup(p.close)
	return p
}

func (p *peer) close() {
	if p.Client != nil {
		p.Close()
		p.Client = nil
	}
}

func (p *peer) readAhead(batch *commands.Batch, input string) {
	p.in = append(p.in, input...)
	p.ReadAhead(batch, p.in)
}

func (p *peer) serve(batch *commands.Batch) string {
	p.woken = false
	consumed, replies, state := p.Serve(batch, p.in, nil)
	clear(p.in[:consumed]) // A connection would reuse these bytes.
	p.in, p.state = p.in[consumed:], state
	return string(replies)
}

// turn adds to the input, serves the client once and returns the replies.
func (p *peer) turn(input string) string {
	var batch commands.Batch
	p.readAhead(&batch, input)
	return p.serve(&batch)
}

func (p *peer) expect(input, replies string, state commands.State) {
	p.t.Helper()
	if got := p.turn(input); got != replies || p.state != state {
		p.t.Fatalf("%.100q: got %.200q in state %d, want %.200q in state %d", input, got, p.state, replies, state)
	}
}
