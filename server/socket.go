package server

import (
	"net"
	"time"
)

// A socket is the system's side of a connection.
type socket interface {
	// receive reads into its receiver until that wants no more, or an error
	// such as io.EOF or a deadline.
	receive() error
	// trySend writes as much of p as it can without waiting.
	trySend(p []byte) (n int)
	// fd returns the file descriptor, or -1.
	fd() int
}

// A receiver is where a socket puts what it reads.
type receiver interface {
	// space returns room to read into. A call of received follows.
	space() []byte
	// received says how much of the room was filled, which may be none.
	received(n int) (more bool)
	// paused reports whether requests are only being kept, not run.
	paused() bool
	// interrupted reports whether a wake is pending. That is set before the wake
	// moves the read deadline.
	interrupted() bool
	setReadDeadline(time.Time)
}

// A plainSocket works with any net.Conn.
type plainSocket struct {
	conn net.Conn
	to   receiver
}

func (s plainSocket) receive() error {
	for {
		n, err := s.conn.Read(s.to.space())
		if more := s.to.received(n); !more || err != nil {
			return err
		}
	}
}

// A net.Conn has no write that does not wait.
func (plainSocket) trySend([]byte) int { return 0 }

func (plainSocket) fd() int { return -1 }
