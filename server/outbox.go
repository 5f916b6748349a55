package server

import (
	"net"
	"sync"
	"sync/atomic"
)

// An outbox sends a connection's replies without ever blocking its goroutine,
// which must go on reading: a client may send a whole pipeline before it reads.
// What the socket does not take at once is queued for a goroutine that lives
// until the queue is empty.
type outbox struct {
	conn   net.Conn
	socket socket
	wake   func()
	writer sync.WaitGroup

	unsent atomic.Int64 // bytes queued or being written
	sent   atomic.Int64 // of the bytes that were queued

	mu     sync.Mutex
	queued queue
	// wakeAt is the level of unsent at or below which to call wake, if watched.
	wakeAt  int64
	watched bool
}

// send does not keep p. If the connection is broken p is dropped, and the
// reading side finds out by itself.
func (o *outbox) send(p []byte) {
	if len(p) > 0 && o.unsent.Load() == 0 {
		p = p[o.socket.trySend(p):]
	}
	if len(p) == 0 {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.queued.write(p)
	if o.unsent.Add(int64(len(p))) == int64(len(p)) {
		o.writer.Go(o.drain)
	}
}

// drain writes the queue. It runs exactly while unsent is not 0.
func (o *outbox) drain() {
	var err error
	for more := true; more; {
		o.mu.Lock()
		b := o.queued.pop()
		o.mu.Unlock()
		if err == nil {
			_, err = o.conn.Write(b.bytes)
		}
		more = o.wrote(int64(len(b.bytes)))
		b.release()
	}
}

func (o *outbox) wrote(n int64) (more bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sent.Add(n)
	unsent := o.unsent.Add(-n)
	if o.watched && unsent <= o.wakeAt {
		o.watched = false
		o.wake()
	}
	return unsent > 0
}

// above reports whether more than level bytes are unsent. If so, wake is called
// once half of that level or fewer are.
func (o *outbox) above(level int64) bool {
	if o.unsent.Load() <= level {
		return false
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.wakeAt, o.watched = level/2, o.unsent.Load() > level
	return o.watched
}
