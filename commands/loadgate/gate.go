// Package loadgate caps the loads in flight: overall, and for each group of keys.
package loadgate

import (
	"cmp"
	"container/list"
	"sync"

	"github.com/corral-cache/corral/lease"
)

// A Gate hands out slots in order of arrival. A claim whose group is full does
// not hold up those of other groups. It is safe for concurrent use, and takes no
// other lock but through a claim's wake. The zero Gate has no limit.
type Gate struct {
	mu       sync.Mutex
	all      counter
	groups   map[string]*Group
	waiting  map[*Group]struct{} // groups with a queue, dropped ones too
	arrivals uint64
}

// A counter's limit is 0 for none.
type counter struct{ limit, held int }

func (c *counter) hasRoom() bool { return c.limit == 0 || c.held < c.limit }

// A Group is a [lease.Limit] on some keys, under the gate's own.
type Group struct {
	gate *Gate
	counter
	queue list.List // of *claim
}

type claim struct {
	group   *Group
	arrival uint64
	wake    func()
	place   *list.Element // nil once it is held
}

// Configure sets the overall limit and those of the named groups, and returns
// the groups. One that keeps its name keeps its slots. One that is dropped has no
// limit of its own for the claims that are left in it.
func (g *Gate) Configure(limit int, limits map[string]int) map[string]*Group {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.waiting == nil {
		g.waiting = make(map[*Group]struct{})
	}
	g.all.limit = limit
	for _, group := range g.groups {
		group.limit = 0
	}
	named := make(map[string]*Group)
	for name, limit := range limits {
		named[name] = cmp.Or(g.groups[name], &Group{gate: g})
		named[name].limit = limit
	}
	g.groups = named
	g.admitLocked()
	return named
}

// Claim implements [lease.Limit].
func (group *Group) Claim(wake func()) lease.Slot {
	g := group.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	g.arrivals++
	c := &claim{group: group, arrival: g.arrivals, wake: wake}
	// Whoever could be admitted has been, so room means that nobody is passed over.
	if g.all.hasRoom() && group.hasRoom() {
		c.countLocked(+1)
	} else {
		c.place = group.queue.PushBack(c)
		g.waiting[group] = struct{}{}
	}
	return c
}

func (c *claim) countLocked(delta int) {
	c.group.held += delta
	c.group.gate.all.held += delta
}

func (c *claim) dequeueLocked() {
	c.group.queue.Remove(c.place)
	c.place = nil
	if c.group.queue.Len() == 0 {
		delete(c.group.gate.waiting, c.group)
	}
}

func (c *claim) Held() bool {
	c.group.gate.mu.Lock()
	defer c.group.gate.mu.Unlock()
	return c.place == nil
}

func (c *claim) Release() {
	g := c.group.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if c.place != nil {
		c.dequeueLocked()
		return
	}
	c.countLocked(-1)
	g.admitLocked()
}

// admitLocked gives the free slots to the earliest claims that can use them.
func (g *Gate) admitLocked() {
	for g.all.hasRoom() {
		var next *claim
		for group := range g.waiting {
			if c := group.queue.Front().Value.(*claim); group.hasRoom() && (next == nil || c.arrival < next.arrival) {
				next = c
			}
		}
		if next == nil {
			return
		}
		next.dequeueLocked()
		next.countLocked(+1)
		next.wake()
	}
}
