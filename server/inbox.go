package server

import "sync/atomic"

// minRead is the least room that is worth a system call.
const minRead = 4 << 10

// An inbox holds the requests that have arrived and not run. Those that are
// next stand together in one buffer, which grows with the bytes received. Those
// that arrive while none can run wait in a queue.
type inbox struct {
	next *buffer // nil if empty
	// expected is the most that next last held: a guess at the size to borrow.
	expected int

	held      queue
	heldBytes atomic.Int64 // other goroutines may read it
}

// bytes returns the requests that are next.
func (in *inbox) bytes() []byte {
	if in.next == nil {
		return nil
	}
	return in.next.unread()
}

// space returns room after bytes, for at least size more.
func (in *inbox) space(size int) []byte {
	b := in.next
	switch {
	case b == nil:
		in.next = borrow(max(size, min(in.expected+1, maxPooledBuffer)))
	case len(b.free()) >= size:
	case b.start >= len(b.unread()) && b.start >= size:
		// At least as many bytes were consumed as are moved, so this is linear.
		b.bytes, b.start = b.bytes[:copy(b.bytes, b.unread())], 0
	default:
		in.next = borrow(2*len(b.unread()) + size)
		in.next.grow(copy(in.next.free(), b.unread()))
		b.release()
	}
	return in.next.free()
}

// grow takes in n bytes of space.
func (in *inbox) grow(n int) {
	in.next.grow(n)
	if n > 0 {
		in.expected = len(in.next.bytes)
	}
	in.consume(0)
}

// consume drops the first n of bytes.
func (in *inbox) consume(n int) {
	b := in.next
	if b == nil {
		return
	}
	b.start += n
	if rest := b.unread(); len(rest) == 0 {
		in.next = nil
		b.release()
	} else if cap(b.bytes) > maxPooledBuffer && len(rest) < cap(b.bytes)/8 {
		// The start of the next request must not keep a huge buffer alive.
		in.next = borrow(len(rest))
		in.next.grow(copy(in.next.free(), rest))
	}
}

// hold takes in n bytes of held.space().
func (in *inbox) hold(n int) {
	in.held.grow(n)
	in.heldBytes.Add(int64(n))
}

// refill moves some held requests up to bytes, and reports whether there were any.
func (in *inbox) refill() bool {
	b := in.held.pop()
	if b == nil {
		return false
	}
	in.grow(copy(in.space(len(b.bytes)), b.bytes))
	in.heldBytes.Add(-int64(len(b.bytes)))
	b.release()
	return true
}
