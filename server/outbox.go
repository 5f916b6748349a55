package server

import "sync/atomic"

// An outbox holds the replies that the socket has not taken yet. If the socket
// is broken they are dropped, and the reading side finds that out by itself.
type outbox struct {
	queued queue
	unsent atomic.Int64 // other goroutines may read it
}

// send does not keep p.
func (o *outbox) send(to socket, p []byte) {
	if len(p) > 0 && o.queued.empty() {
		p = p[write(to, p):]
	}
	if len(p) > 0 {
		o.queued.write(p)
		o.unsent.Add(int64(len(p)))
	}
}

// flush sends what the socket will take, and reports whether that was anything.
func (o *outbox) flush(to socket) (progress bool) {
	for !o.queued.empty() {
		b := o.queued.first()
		n := write(to, b.unread())
		o.unsent.Add(-int64(n))
		progress = progress || n > 0
		if b.start += n; len(b.unread()) > 0 {
			break
		}
		o.queued.pop().release()
	}
	return progress
}

// write returns how much of p has been dealt with.
func write(to socket, p []byte) int {
	n, err := to.write(p)
	if err != nil {
		return len(p)
	}
	return n
}
