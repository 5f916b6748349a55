package server

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/corral-cache/corral/commands"
)

const (
	// maxUnsent bytes of replies stop a client's requests from running.
	maxUnsent = 32 << 20
	// stallTimeout is how long, in milliseconds, a client may leave its replies
	// unread when nothing else can happen on its connection.
	stallTimeout = 30_000
	// farewell is how long a connection that is being closed has to finish.
	farewell = time.Second
)

// A conn moves bytes between a socket and a [commands.Client], on one goroutine.
//
// That goroutine waits in a read of the socket, also while the client is paused:
// parked on a key, or behind in reading its replies. So it notices a disconnect,
// and takes in the rest of a pipeline. Whoever ends the pause interrupts the read
// by calling wake.
type conn struct {
	server  *Server
	netConn net.Conn
	socket  socket
	client  *commands.Client
	in      inbox
	out     outbox
	woken   chan struct{} // holds a value from a wake until it is handled

	state  commands.State
	hungUp bool // the peer will send no more
}

func newConn(s *Server, netConn net.Conn) *conn {
	c := &conn{server: s, netConn: netConn, woken: make(chan struct{}, 1)}
	c.socket = newSocket(netConn, c)
	c.out = outbox{conn: netConn, socket: c.socket, wake: c.wake}
	peer := commands.Peer{
		Addr: netConn.RemoteAddr().String(), LocalAddr: netConn.LocalAddr().String(), FD: c.socket.fd(), Wake: c.wake,
		Backlog: func() (int, int) { return int(c.in.heldBytes.Load()), int(c.out.unsent.Load()) },
	}
	if _, peer.Unix = netConn.(*net.UnixConn); peer.Unix {
		peer.LocalAddr += ":0" // as Redis spells it
		peer.Addr = peer.LocalAddr
	}
	c.client = s.engine.Connect(peer)
	return c
}

func (c *conn) serve() {
	c.server.log.Debug("client connected", "id", c.client.ID(), "address", c.netConn.RemoteAddr())
	defer context.AfterFunc(c.server.ctx, c.hurry)()
	orderly := c.converse()
	c.client.Close()
	if orderly {
		c.sayFarewell()
	}
	c.netConn.Close()
	c.out.writer.Wait()
	c.server.log.Debug("client left", "id", c.client.ID())
}

// converse serves the client, and reports whether its last replies are worth
// sending.
func (c *conn) converse() (orderly bool) {
	for {
		switch {
		case c.state == commands.Closing || c.server.ctx.Err() != nil:
			return true
		case c.hungUp && !c.paused():
			return true
		case c.hungUp || c.backlogFull():
			if !c.awaitWake() {
				return false
			}
		default:
			if err := c.socket.receive(); err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
				c.hungUp = true
				c.client.StopWaiting()
			}
		}
		// A wake that comes before these two steps is seen by the run below, and
		// one that comes after them interrupts the next wait.
		select {
		case <-c.woken:
		default:
		}
		c.setReadDeadline(time.Time{})
		c.run()
	}
}

// wake makes the connection's goroutine look again. Any goroutine may call it.
func (c *conn) wake() {
	select {
	case c.woken <- struct{}{}:
	default:
	}
	c.setReadDeadline(time.Unix(1, 0))
}

// hurry is for when the server closes.
func (c *conn) hurry() {
	_ = c.netConn.SetWriteDeadline(time.Now().Add(farewell)) // It may have closed.
	c.wake()
}

func (c *conn) setReadDeadline(t time.Time) {
	_ = c.netConn.SetReadDeadline(t) // If it has closed, the next read says so.
}

func (c *conn) paused() bool { return c.state != commands.Drained }

func (c *conn) backlogFull() bool {
	return c.paused() && c.in.heldBytes.Load() >= int64(c.server.engine.Settings().BacklogLimit)
}

// space implements [receiver].
func (c *conn) space() []byte {
	if c.paused() {
		return c.in.held.space()
	}
	return c.in.space(minRead)
}

// received implements [receiver].
func (c *conn) received(n int) (more bool) {
	if c.paused() {
		c.in.hold(n)
	} else if c.in.grow(n); n > 0 {
		c.run()
	}
	return c.state != commands.Closing && !c.interrupted() && !c.backlogFull()
}

// interrupted implements [receiver].
func (c *conn) interrupted() bool { return len(c.woken) > 0 }

// replyBuffers holds *[]byte. They grow to the size of the replies in use.
var replyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// run runs the requests that have arrived, until there are none or it must pause.
func (c *conn) run() {
	replies := replyBuffers.Get().(*[]byte)
	for c.state != commands.Closing && c.server.ctx.Err() == nil {
		// A parked request always runs, since others may be in line behind it.
		if c.state != commands.Parked && c.out.above(maxUnsent) {
			c.state = commands.Yielded
			break
		}
		var consumed int
		consumed, *replies, c.state = c.client.Serve(c.in.bytes(), (*replies)[:0])
		c.in.consume(consumed)
		c.out.send(*replies)
		if c.state == commands.Parked || c.state == commands.Drained && !c.in.refill() {
			break
		}
	}
	if cap(*replies) <= maxPooledBuffer {
		replyBuffers.Put(replies)
	}
}

// awaitWake waits without reading. It reports false if the client has stalled.
func (c *conn) awaitWake() bool {
	clock, due := c.server.clock, make(chan struct{}, 1)
	for {
		sent := c.out.sent.Load()
		stop := clock.At(clock.Now().UnixMilli()+stallTimeout, func() { due <- struct{}{} })
		select {
		case <-c.woken:
			stop()
			return true
		case <-due:
		}
		if unsent := c.out.unsent.Load(); unsent > 0 && c.out.sent.Load() == sent {
			c.server.log.Warn("closing a client that does not read its replies",
				"id", c.client.ID(), "address", c.netConn.RemoteAddr(), "unsent_bytes", unsent)
			return false
		}
	}
}

// sayFarewell sees the last replies out. Closing a socket with unread input
// resets it, which can destroy them, so it also reads until the peer closes.
func (c *conn) sayFarewell() {
	for c.out.above(0) {
		if !c.awaitWake() {
			return
		}
	}
	if c.hungUp || c.server.ctx.Err() != nil {
		return
	}
	if half, ok := c.netConn.(interface{ CloseWrite() error }); ok && half.CloseWrite() == nil {
		c.setReadDeadline(time.Now().Add(farewell))
		_, _ = io.Copy(io.Discard, c.netConn) // However it ends, the socket closes.
	}
}
