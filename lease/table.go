package lease

import (
	"container/heap"
	"container/list"
)

// A Table is not safe for concurrent use.
type Table struct {
	states map[stateKey]*state
	byDue  dueHeap
	idle   list.List // of evictable *state, least recently used first
	voids  uint64    // numbers the voids, to order them with readers' arrivals
	limit  int64
	stats  Stats
}

// NewTable returns a table that grants no lease while it holds maxBytes of
// state that it cannot forget.
func NewTable(maxBytes int64) *Table { return &Table{limit: maxBytes} }

// Empty reports whether the table knows nothing about any key.
func (t *Table) Empty() bool { return len(t.byDue) == 0 }

// Stats returns the table's counts.
func (t *Table) Stats() Stats { return t.stats }

// ResetStats zeroes the counts of what the table has done.
func (t *Table) ResetStats() {
	t.stats = Stats{Loading: t.stats.Loading, Waiters: t.stats.Waiters, Bytes: t.stats.Bytes}
}

// Advance applies the passing of time to at most budget keys, and reports to
// how many and whether those were all.
func (t *Table) Advance(now int64, budget int) (work int, done bool) {
	for ; len(t.byDue) > 0 && t.byDue[0].due <= now; work++ {
		if work >= budget {
			return work, false
		}
		t.file(t.byDue[0], now)
	}
	return work, true
}

// find returns the key's state as of now, or nil. The caller passes a state to
// file when it has finished with it.
func (t *Table) find(key Key, now int64) *state {
	s := t.states[stateKey{key.DB, string(key.Name)}]
	if s != nil {
		t.age(s, now)
		t.setIdle(s, false)
	}
	return s
}

// open is find, with a blank state for a key that has none.
func (t *Table) open(key Key, now int64) *state {
	if s := t.find(key, now); s != nil {
		return s
	}
	return &state{key: stateKey{key.DB, string(key.Name)}}
}

// file brings the table into line with s, and drops s if nothing is left of it.
func (t *Table) file(s *state, now int64) {
	t.age(s, now)
	if s.empty() {
		t.drop(s)
		return
	}
	s.due = s.nextDue()
	if s.bytes == 0 {
		if t.states == nil {
			t.states = make(map[stateKey]*state)
		}
		t.states[s.key] = s
		heap.Push(&t.byDue, s)
	} else {
		heap.Fix(&t.byDue, s.heapIndex)
	}
	t.stats.Bytes += s.size() - s.bytes
	s.bytes = s.size()
	t.setIdle(s, s.evictable())
}

func (t *Table) drop(s *state) {
	if s.bytes == 0 {
		return
	}
	t.stats.Bytes -= s.bytes
	s.bytes = 0
	t.setIdle(s, false)
	heap.Remove(&t.byDue, s.heapIndex)
	delete(t.states, s.key)
	if t.Empty() && cap(t.byDue) > 64 {
		t.states, t.byDue = nil, nil // Neither shrinks by itself after a flood.
	}
}

func (t *Table) setIdle(s *state, idle bool) {
	switch {
	case idle && s.idle == nil:
		s.idle = t.idle.PushBack(s)
	case !idle && s.idle != nil:
		t.idle.Remove(s.idle)
		s.idle = nil
	}
}

// makeRoom forgets evictable states until extra more bytes fit.
func (t *Table) makeRoom(extra int64) bool {
	if extra > t.limit {
		return false
	}
	for t.stats.Bytes+extra > t.limit {
		oldest := t.idle.Front()
		if oldest == nil {
			return false
		}
		t.drop(oldest.Value.(*state))
	}
	return true
}

// dueHeap implements [heap.Interface], with the state that is due first on top.
type dueHeap []*state

func (h dueHeap) Len() int           { return len(h) }
func (h dueHeap) Less(i, j int) bool { return h[i].due < h[j].due }

func (h dueHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].heapIndex, h[j].heapIndex = i, j
}

func (h *dueHeap) Push(x any) {
	s := x.(*state)
	s.heapIndex = len(*h)
	*h = append(*h, s)
}

func (h *dueHeap) Pop() any {
	last := len(*h) - 1
	s := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	return s
}
