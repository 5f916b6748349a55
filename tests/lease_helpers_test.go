package tests

import (
	"strconv"
	"strings"
	"testing"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/harness"
	"github.com/corral-cache/corral/tests/internal/wire"
)

// outcome is a reply to LEASE.GET, less its time. A null reads as "".
type outcome struct {
	status, value, token string
}

// outcomeOf puts a reply of the wrong shape in the status, to be reported.
func outcomeOf(reply wire.Value) outcome {
	if fields := reply.Texts(); len(fields) == 4 {
		return outcome{fields[0], fields[1], fields[2]}
	}
	return outcome{status: reply.String()}
}

// tokenOf returns the token in a reply that must have one.
func tokenOf(t *testing.T, reply wire.Value) string {
	t.Helper()
	token := outcomeOf(reply).token
	if token == "" {
		t.Fatalf("got %v, want a token", reply)
	}
	return token
}

func expectHit(t *testing.T, reply wire.Value, value string) {
	t.Helper()
	if outcomeOf(reply) != (outcome{status: "hit", value: value}) {
		t.Fatalf("got %v, want a hit on %q", reply, value)
	}
}

func awaitParked(t *testing.T, observer *fixture.Client, n int) {
	t.Helper()
	want := strconv.Itoa(n)
	fixture.Eventually(t, want+" parked clients", func() bool { return observer.Info("blocked_clients") == want })
}

// scene is a server, with the means to line clients up on its key "k".
type scene struct {
	*harness.Server
	t *testing.T
	// admin is a client that holds no token and is never parked.
	admin *fixture.Client
}

func newScene(t *testing.T) *scene { return newSceneWith(t, nil) }

func newSceneWith(t *testing.T, settings harness.Settings) *scene {
	s := &scene{Server: harness.Start(t, settings), t: t}
	s.admin = s.dial()
	return s
}

func (s *scene) dial() *fixture.Client {
	return fixture.Dial(s.t, s.Addr, wire.RESP2)
}

// hold takes a lease of one second on a new connection.
func (s *scene) hold() (holder *fixture.Client, token string) {
	s.t.Helper()
	holder = s.dial()
	return holder, tokenOf(s.t, holder.Must("LEASE.GET k LEASE 1000"))
}

// park returns a client that waits an hour, behind those already parked.
func (s *scene) park() *fixture.Client {
	s.t.Helper()
	return s.parkOn("LEASE.GET k WAIT 3600000 LEASE 1000")
}

// parkOn returns a client that is parked on the command.
func (s *scene) parkOn(command string) *fixture.Client {
	s.t.Helper()
	before := infoInt(s.t, s.admin, "blocked_clients")
	waiter := s.dial()
	waiter.Begin(command)
	awaitParked(s.t, s.admin, before+1)
	return waiter
}

func infoInt(t *testing.T, c *fixture.Client, field string) int {
	t.Helper()
	n, err := strconv.Atoi(c.Info(field))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func expectReply(t *testing.T, c *fixture.Client, want string) {
	t.Helper()
	if got := c.Reply().String(); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

// parkCrowd parks n clients and delivers their replies as they are woken.
func (s *scene) parkCrowd(n int) <-chan wire.Value {
	s.t.Helper()
	replies := make(chan wire.Value, n)
	for range n {
		go forward(s.park().Conn, replies)
	}
	return replies
}

// forward passes on a connection's next reply, or its failure as an error reply.
func forward(conn *wire.Conn, replies chan<- wire.Value) {
	reply, err := conn.Receive()
	if err != nil {
		reply = wire.Value{Kind: wire.Error, Text: err.Error()}
	}
	replies <- reply
}

// pipeline sends n commands before it reads their replies, which it returns.
func pipeline(t *testing.T, c *fixture.Client, n int, command func(i int) string) []wire.Value {
	t.Helper()
	commands := make([][]string, n)
	for i := range commands {
		commands[i] = strings.Fields(command(i))
	}
	if err := c.Send(commands...); err != nil {
		t.Fatal(err)
	}
	replies := make([]wire.Value, n)
	for i := range replies {
		if replies[i] = c.Reply(); replies[i].Kind == wire.Error {
			t.Fatalf("%s: %v", command(i), replies[i])
		}
	}
	return replies
}
