package server

import (
	"net"

	"github.com/corral-cache/corral/commands"
)

const (
	// maxUnsent bytes of replies stop a client's requests from running.
	maxUnsent = 32 << 20
	// stallTimeout is how long, in milliseconds, a client may leave its replies
	// unread when nothing else can happen on its connection.
	stallTimeout = 30_000
	// lingerTimeout is how long a client that was told to go has to close.
	lingerTimeout = 1000
)

// A conn moves bytes between a socket and a [commands.Client]. Only its loop
// touches it, a turn at a time: flush, receive, plan, run and endTurn.
//
// It goes on reading while its client is blocked, which is to say parked on a
// key or behind in reading replies. So it notices a disconnect, and a client may
// send a whole pipeline before it reads.
type conn struct {
	loop    *loop
	socket  socket
	client  *commands.Client
	address string
	in      inbox
	out     outbox
	replies []byte // of this turn

	state     commands.State
	due       bool // the client is to be served in this turn
	woken     bool // since the client was last served
	hungUp    bool // the peer will send no more
	lingering bool // the last reply has gone
	closed    bool
	scheduled bool // in loop.ready
	inWoken   bool // in loop.woken, and guarded like it

	deadline  int64 // when to give up on the peer, or 0
	stopAlarm func()
}

// adopt makes a conn of netConn, or closes it.
func (l *loop) adopt(netConn net.Conn) (err error) {
	c := &conn{loop: l, address: netConn.RemoteAddr().String()}
	peer := commands.Peer{
		LocalAddr: netConn.LocalAddr().String(),
		Wake:      c.wake,
		Backlog:   func() (int, int) { return int(c.in.heldBytes.Load()), int(c.out.unsent.Load()) },
	}
	if _, peer.Unix = netConn.(*net.UnixConn); peer.Unix {
		peer.LocalAddr += ":0" // as Redis spells it
		c.address = peer.LocalAddr
	}
	if c.socket, err = l.poller.adopt(netConn, c); err != nil {
		return err
	}
	peer.Addr, peer.FD = c.address, c.socket.fd()
	c.client = l.server.engine.Connect(peer)
	l.conns[c], l.churned = struct{}{}, true
	l.server.log.Debug("client connected", "id", c.client.ID(), "address", c.address)
	return nil
}

// schedule gives c a turn in the next round.
func (c *conn) schedule() {
	if !c.scheduled {
		c.scheduled = true
		c.loop.ready = append(c.loop.ready, c)
	}
}

// wake is schedule for any goroutine, and also makes a parked request run again.
func (c *conn) wake() {
	c.loop.post(func() {
		if !c.inWoken {
			c.inWoken = true
			c.loop.woken = append(c.loop.woken, c)
		}
	})
}

func (c *conn) flush() {
	if c.out.flush(c.socket) {
		c.clearDeadline()
	}
}

func (c *conn) congested() bool { return c.out.unsent.Load() > maxUnsent }

func (c *conn) blocked() bool { return c.state == commands.Parked || c.congested() }

// backlogged reports whether requests that have arrived are waiting for a turn.
func (c *conn) backlogged() bool { return c.state == commands.Yielded || !c.in.held.empty() }

func (c *conn) wantsInput() bool {
	switch {
	case c.hungUp:
		return false
	case c.state == commands.Closing:
		return true
	case c.blocked():
		return c.in.heldBytes.Load() < int64(c.loop.server.engine.Settings().BacklogLimit)
	default:
		return !c.backlogged()
	}
}

// receive reads once, and returns how much of scratch it needs for this turn.
func (c *conn) receive(scratch []byte) (used int) {
	if !c.socket.readable() || !c.wantsInput() {
		return 0
	}
	var err error
	switch {
	case c.state == commands.Closing:
		_, err = c.socket.read(scratch)
	case c.blocked():
		err = c.in.hold(c.socket)
	default:
		used, err = c.in.read(c.socket, scratch)
	}
	if err != nil {
		c.hungUp, c.woken = true, true
		c.client.StopWaiting()
	}
	return used
}

// plan decides whether the client is served in this turn, and if so has it read
// ahead. It returns the bytes of requests at hand.
func (c *conn) plan(batch *commands.Batch) int {
	switch {
	case c.state == commands.Parked:
		c.due = c.woken // Even if congested, since others may be in line behind it.
	case c.state == commands.Closing || c.congested():
		c.due = false
	default:
		if c.state == commands.Drained && !c.in.held.empty() {
			c.in.refill()
		}
		c.due = len(c.in.bytes()) > 0
	}
	if !c.due {
		return 0
	}
	c.client.ReadAhead(batch, c.in.bytes())
	return len(c.in.bytes())
}

// run appends this turn's replies to replies.
func (c *conn) run(batch *commands.Batch, replies []byte) []byte {
	if !c.due {
		return replies
	}
	consumed, start := 0, len(replies)
	consumed, replies, c.state = c.client.Serve(batch, c.in.bytes(), replies)
	c.in.consume(consumed)
	c.replies, c.woken = replies[start:], false
	return replies
}

// endTurn sends the replies, and decides what comes next.
func (c *conn) endTurn() {
	c.out.send(c.socket, c.replies)
	c.replies = nil
	if c.hungUp && c.state == commands.Drained && !c.backlogged() {
		c.state = commands.Closing
	}
	closing, unsent := c.state == commands.Closing, !c.out.queued.empty()
	switch {
	case closing && !unsent:
		c.linger()
	case unsent && (closing || c.blocked() && !c.wantsInput()):
		if c.timedOut(stallTimeout) {
			c.loop.server.log.Warn("closing a client that does not read its replies",
				"id", c.client.ID(), "address", c.address, "unsent_bytes", c.out.unsent.Load())
			c.close()
		}
	default:
		c.clearDeadline()
	}
	if !c.closed && (c.socket.readable() && c.wantsInput() || !closing && c.backlogged() && !c.blocked()) {
		c.schedule()
	}
}

// linger waits for the peer to close first. Closing a socket that has unread
// input resets it, which can destroy the last replies on their way.
func (c *conn) linger() {
	if !c.lingering {
		c.lingering = true
		c.client.Close()
		if !c.hungUp {
			c.socket.closeWrite()
		}
	}
	if c.hungUp || c.timedOut(lingerTimeout) {
		c.close()
	}
}

// timedOut sets the deadline if there is none, and reports whether it has come.
func (c *conn) timedOut(timeout int64) bool {
	clock := c.loop.server.clock
	now := clock.Now().UnixMilli()
	if c.deadline == 0 {
		c.deadline = now + timeout
	} else {
		c.stopAlarm() // It may have rung early, if the clock was set back.
	}
	c.stopAlarm = clock.At(c.deadline, c.wake)
	return now >= c.deadline
}

func (c *conn) clearDeadline() {
	if c.deadline != 0 {
		c.deadline = 0
		c.stopAlarm()
	}
}

func (c *conn) close() {
	if !c.lingering {
		c.client.Close()
	}
	c.clearDeadline()
	c.socket.close()
	c.closed = true
	delete(c.loop.conns, c)
	c.loop.churned = true
	c.loop.load.Add(-1)
	c.loop.server.log.Debug("client left", "id", c.client.ID())
}
