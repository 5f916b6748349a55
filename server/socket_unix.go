//go:build unix

package server

import (
	"errors"
	"io"
	"net"
	"syscall"
	"time"
)

const (
	// carefulReads is how many reads show that a connection is busy.
	carefulReads = 8
	// recheck is the longest that a busy connection goes without a careful read.
	recheck = 100 * time.Millisecond
)

// A rawSocket makes two system calls for a request, where net.Conn makes three:
// net.Conn reads until it finds nothing before it waits, but a read that did not
// fill its buffer has already emptied the socket.
//
// The catch is a FIN that came with the data. The poller is edge-triggered and
// will not report it again. So only a busy connection skips the empty read, and
// it first sets a deadline, after which it reads in any case.
type rawSocket struct {
	raw syscall.RawConn
	to  receiver

	// The callbacks are bound once, and talk through fields, so that a call
	// allocates nothing.
	read, write func(fd uintptr) (done bool)
	reads       int
	readErr     error
	unsent      []byte
}

func newSocket(conn net.Conn, to receiver) socket {
	var raw syscall.RawConn
	// A type that wraps one of these may transform the bytes.
	switch conn := conn.(type) {
	case *net.TCPConn:
		raw, _ = conn.SyscallConn()
	case *net.UnixConn:
		raw, _ = conn.SyscallConn()
	}
	if raw == nil {
		return plainSocket{conn, to}
	}
	s := &rawSocket{raw: raw, to: to}
	s.read, s.write = s.onReadable, s.onWritable
	return s
}

func (s *rawSocket) receive() error {
	s.reads, s.readErr = 0, nil
	if err := s.raw.Read(s.read); err != nil {
		return err
	}
	return s.readErr
}

// onReadable returns false to wait for the poller.
func (s *rawSocket) onReadable(fd uintptr) (done bool) {
	for {
		space := s.to.space()
		n, err := recv(fd, space)
		if !s.to.received(max(n, 0)) {
			return true
		}
		switch {
		case n > 0:
			if n < len(space) && s.busy() {
				// Setting the deadline may have undone a wake's.
				return s.to.interrupted()
			}
		case errors.Is(err, syscall.EAGAIN):
			return false
		case err == nil:
			s.readErr = io.EOF
			return true
		case !errors.Is(err, syscall.EINTR):
			s.readErr = err
			return true
		}
	}
}

// busy reports whether the empty read may be skipped. A paused client is always
// read carefully, so that it gives up its place as soon as it has gone.
func (s *rawSocket) busy() bool {
	if s.to.paused() {
		return false
	}
	if s.reads++; s.reads == carefulReads {
		s.to.setReadDeadline(time.Now().Add(recheck))
	}
	return s.reads >= carefulReads
}

func (s *rawSocket) trySend(p []byte) int {
	s.unsent = p
	_ = s.raw.Write(s.write) // What is left goes to net.Conn, which meets the same error.
	n := len(p) - len(s.unsent)
	s.unsent = nil
	return n
}

func (s *rawSocket) onWritable(fd uintptr) (done bool) {
	if n, _ := send(fd, s.unsent); n > 0 {
		s.unsent = s.unsent[n:]
	}
	return true
}

func (s *rawSocket) fd() int {
	number := -1
	_ = s.raw.Control(func(fd uintptr) { number = int(fd) }) // It fails only once closed.
	return number
}
