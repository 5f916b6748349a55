package server

import "sync/atomic"

// minRead is the least room that is worth a system call.
const minRead = 4 << 10

// An inbox holds the requests that have arrived and not run. Those that are
// next stand together, in bytes that are lent for a turn or in a buffer that
// grows with the bytes received. Those that arrive while none can run are held
// in a queue.
type inbox struct {
	lent []byte
	own  *buffer // nil if empty, and whenever there are lent bytes
	// expected is how much own last held: a guess at the size to borrow.
	expected int

	held      queue
	heldBytes atomic.Int64 // other goroutines may read it
}

// bytes returns the requests that are next.
func (in *inbox) bytes() []byte {
	if in.own == nil {
		return in.lent
	}
	return in.own.unread()
}

// read adds to bytes, in scratch if there are none. It returns how much of
// scratch is lent until consume.
func (in *inbox) read(from socket, scratch []byte) (used int, err error) {
	if in.own == nil {
		n, err := from.read(scratch)
		in.lent = scratch[:n:n]
		return n, err
	}
	n, err := from.read(in.space(minRead))
	in.own.grow(n)
	return 0, err
}

// hold reads into the queue.
func (in *inbox) hold(from socket) error {
	n, err := from.read(in.held.space())
	in.held.grow(n)
	in.heldBytes.Add(int64(n))
	return err
}

// refill moves some of the queue up to bytes.
func (in *inbox) refill() {
	b := in.held.pop()
	in.keep(b.bytes)
	in.heldBytes.Add(-int64(len(b.bytes)))
	b.release()
}

// consume drops the first n of bytes, and keeps a copy of what is lent.
func (in *inbox) consume(n int) {
	b := in.own
	if b == nil {
		in.keep(in.lent[n:])
		in.lent = nil
		return
	}
	b.start += n
	// The start of the next request must not keep a huge buffer alive.
	if rest := b.unread(); len(rest) == 0 || n > 0 && cap(b.bytes) > maxPooledBuffer && len(rest) < cap(b.bytes)/8 {
		in.own, in.expected = nil, min(len(b.bytes), maxPooledBuffer/2)
		in.keep(rest)
		b.release()
	}
}

func (in *inbox) keep(p []byte) {
	if len(p) > 0 {
		n := copy(in.space(len(p)), p)
		in.own.grow(n)
	}
}

// space returns room for at least size bytes at the end of own.
func (in *inbox) space(size int) []byte {
	b := in.own
	switch {
	case b == nil:
		in.own = borrow(max(size, in.expected) + minRead)
	case len(b.free()) >= size:
	case b.start >= len(b.unread()) && b.start >= size:
		// At least as many bytes were consumed as are moved, so this is linear.
		b.bytes, b.start = b.bytes[:copy(b.bytes, b.unread())], 0
	default:
		in.own = borrow(2*len(b.unread()) + size)
		in.own.grow(copy(in.own.free(), b.unread()))
		b.release()
	}
	return in.own.free()
}
