package lease

import (
	"container/list"
	"sync/atomic"
)

// A Reader is one connection. It waits for at most one key at a time.
//
// A parked reader is never handed a lease. It is woken, reads again, and takes
// the lease itself if it is first in line. So a reader that has gone away is
// granted nothing, and only the first in line has to watch for the timeout.
type Reader struct {
	// Wake tells the connection to read again. It is called under the table
	// owner's lock, so it must not block.
	Wake func()
	// CannotWait keeps the reader from being parked, or staying so.
	CannotWait bool

	// plainLoads counts the fills that the reader owes for plain leases, in any
	// table. It is not parked meanwhile, or the fill could queue behind it.
	plainLoads atomic.Int32

	// parked is set from a Parked answer to the next other one. Only the reader's
	// own calls change it. The rest is guarded like the table it is parked in.
	parked bool
	since  int64
	voids  uint64 // the table's count when the reader arrived
	queue  *state // nil once the reader has been handed its answer
	place  *list.Element
	handed Answer
	slot   Slot
}

// Parked reports whether the reader's last answer was [Parked].
func (r *Reader) Parked() bool { return r.parked }

func (t *Table) park(s *state, r *Reader, now int64) {
	r.parked, r.since, r.voids = true, now, t.voids
	r.queue, r.place = s, s.waiters.PushBack(r)
	t.stats.Waiters++
}

// dequeue takes r out of any queue that it is in, for a key or for a slot.
func (t *Table) dequeue(r *Reader) {
	if r.slot != nil {
		r.slot.Release()
		r.slot = nil
	}
	s := r.queue
	if s == nil {
		return
	}
	first := s.isNext(r)
	s.waiters.Remove(r.place)
	r.queue, r.place = nil, nil
	t.stats.Waiters--
	if first {
		s.wakeFirst()
	}
}

// Withdraw ends the wait of a reader that is parked in this table.
func (t *Table) Withdraw(r *Reader, now int64) {
	s := r.queue
	t.dequeue(r)
	r.parked, r.handed = false, Answer{}
	if s != nil {
		t.file(s, now)
	}
}

// hand gives an answer to the waiters who may know what g's load found: all of
// them, or if g was voided, those who arrived before that.
func (t *Table) hand(s *state, g *grant, answer Answer) {
	for s.waiters.Len() > 0 {
		r := s.waiters.Front().Value.(*Reader)
		if g.voided != 0 && r.voids >= g.voided {
			return
		}
		r.handed = answer
		t.dequeue(r)
		r.Wake()
	}
}

// isNext reports whether nobody is in line before r.
func (s *state) isNext(r *Reader) bool { return s.waiters.Front() == r.place }

func (s *state) wakeFirst() {
	if first := s.waiters.Front(); first != nil {
		first.Value.(*Reader).Wake()
	}
}

func (s *state) wakeAll() {
	for place := s.waiters.Front(); place != nil; place = place.Next() {
		place.Value.(*Reader).Wake()
	}
}
