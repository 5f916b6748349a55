package server

import (
	"net"
	"sync"
)

// A pumpedSocket makes any net.Conn a [socket], with a goroutine for each
// direction. A buffer belongs to whoever last received it.
type pumpedSocket struct {
	conn  net.Conn
	pumps sync.WaitGroup

	toFill, toSend chan []byte
	filled, sent   chan pumped

	incoming pumped // a read that has not all been passed on
	outgoing pumped // a write that has not all been reported
	sending  bool
}

// pumped is the outcome of a read or write.
type pumped struct {
	buffer []byte
	rest   []byte // of the bytes that were read or written
	err    error
}

func newPumpedSocket(conn net.Conn, wake func()) *pumpedSocket {
	s := &pumpedSocket{
		conn:   conn,
		toFill: make(chan []byte, 1), toSend: make(chan []byte, 1),
		filled: make(chan pumped, 1), sent: make(chan pumped, 1),
	}
	pump := func(orders <-chan []byte, move func([]byte) (int, error), results chan<- pumped) {
		for buffer := range orders {
			n, err := move(buffer)
			results <- pumped{buffer, buffer[:n], err}
			wake()
		}
	}
	s.pumps.Go(func() { pump(s.toFill, conn.Read, s.filled) })
	s.pumps.Go(func() { pump(s.toSend, conn.Write, s.sent) })
	s.toFill <- make([]byte, minBuffer)
	return s
}

func (s *pumpedSocket) readable() bool { return len(s.incoming.rest) > 0 || len(s.filled) > 0 }

func (s *pumpedSocket) read(p []byte) (int, error) {
	if !s.readable() {
		return 0, nil
	}
	in := &s.incoming
	if len(in.rest) == 0 {
		*in = <-s.filled
	}
	n := copy(p, in.rest)
	if in.rest = in.rest[n:]; len(in.rest) > 0 {
		return n, nil
	}
	if in.err == nil {
		s.toFill <- in.buffer
	}
	return n, in.err
}

// write starts to send p, and reports bytes as taken only in a later call, once
// they have been sent. So closing the socket never cuts off what it has taken.
func (s *pumpedSocket) write(p []byte) (int, error) {
	if len(s.sent) > 0 {
		s.outgoing, s.sending = <-s.sent, false
	}
	out := &s.outgoing
	if s.sending || out.err != nil {
		return 0, out.err
	}
	n := min(len(p), len(out.rest))
	if out.rest, p = out.rest[n:], p[n:]; len(p) > 0 {
		s.sending = true
		s.toSend <- append(out.buffer[:0], p[:min(len(p), queueBuffer)]...)
	}
	return n, nil
}

func (s *pumpedSocket) closeWrite() {
	if half, ok := s.conn.(interface{ CloseWrite() error }); !ok || half.CloseWrite() != nil {
		s.conn.Close() // The peer must see an end one way or the other.
	}
}

func (s *pumpedSocket) close() {
	s.conn.Close()
	close(s.toFill)
	close(s.toSend)
	s.pumps.Wait()
}

func (*pumpedSocket) fd() int { return -1 }
