package server

import "sync"

// A buffer is bytes on loan from a pool. A connection holds one only while it
// has bytes in it, so an idle one holds none.
type buffer struct {
	bytes []byte
	start int // bytes before this have been consumed
}

// Each pool's buffers are four times as large as those of the one before.
const (
	minBuffer       = 16 << 10
	maxPooledBuffer = minBuffer << (2 * (len(bufferPools) - 1))
)

var bufferPools [5]sync.Pool

// borrow returns an empty buffer with room for at least size bytes.
func borrow(size int) *buffer {
	for i := range bufferPools {
		if capacity := minBuffer << (2 * i); size <= capacity {
			if b, ok := bufferPools[i].Get().(*buffer); ok {
				return b
			}
			size = capacity
			break
		}
	}
	return &buffer{bytes: make([]byte, 0, size)}
}

func (b *buffer) release() {
	for i := range bufferPools {
		if cap(b.bytes) == minBuffer<<(2*i) {
			b.bytes, b.start = b.bytes[:0], 0
			bufferPools[i].Put(b)
			return
		}
	}
}

func (b *buffer) unread() []byte { return b.bytes[b.start:] }
func (b *buffer) free() []byte   { return b.bytes[len(b.bytes):cap(b.bytes)] }

// grow takes in the first n bytes of free.
func (b *buffer) grow(n int) { b.bytes = b.bytes[:len(b.bytes)+n] }

// A queue is a long run of bytes in small buffers, so that it grows without
// copying and frees memory as it is read.
type queue struct {
	buffers []*buffer
}

const queueBuffer = 64 << 10

// space returns room at the end of the queue, for [queue.grow] to take in.
func (q *queue) space() []byte {
	if q.empty() || len(q.last().free()) == 0 {
		q.buffers = append(q.buffers, borrow(queueBuffer))
	}
	return q.last().free()
}

// grow takes in n bytes of space.
func (q *queue) grow(n int) {
	b := q.last()
	if b.grow(n); len(b.bytes) == 0 {
		q.buffers[len(q.buffers)-1] = nil
		q.buffers = q.buffers[:len(q.buffers)-1]
		b.release()
	}
}

func (q *queue) empty() bool    { return len(q.buffers) == 0 }
func (q *queue) first() *buffer { return q.buffers[0] }
func (q *queue) last() *buffer  { return q.buffers[len(q.buffers)-1] }

func (q *queue) write(p []byte) {
	for len(p) > 0 {
		n := copy(q.space(), p)
		q.grow(n)
		p = p[n:]
	}
}

// pop removes the first buffer, for the caller to release.
func (q *queue) pop() *buffer {
	b := q.first()
	q.buffers[0] = nil
	if len(q.buffers) == 1 {
		q.buffers = q.buffers[:0] // The next buffer reuses the slot.
	} else {
		q.buffers = q.buffers[1:]
	}
	return b
}
