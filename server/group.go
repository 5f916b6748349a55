package server

import "github.com/corral-cache/corral/commands"

const (
	// readSize is the most that one turn reads into the group's own buffer.
	readSize = 64 << 10
	// A group ends at groupInput bytes of requests, and sends its replies at
	// groupReplies, so that all it touches stays in the processor's cache.
	groupInput   = 8 << 10
	groupReplies = 64 << 10
)

// A group is connections that take their turns together: all read, then all run,
// then all write. That overlaps the cache misses even of clients that send one
// request at a time, and keeps each stage's code warm. The buffers are the
// group's, so a connection needs one only for what is left over.
type group struct {
	conns   []*conn
	batch   commands.Batch
	input   []byte
	replies []byte
	pending int // bytes of requests
}

// add starts c's turn.
func (g *group) add(c *conn) {
	if c.closed {
		return
	}
	if g.input == nil {
		g.input = make([]byte, 0, groupInput+readSize)
	}
	c.flush()
	used := len(g.input)
	g.input = g.input[:used+c.receive(g.input[used:used+readSize])]
	g.pending += max(len(g.input)-used, c.plan(&g.batch))
	g.conns = append(g.conns, c)
	if g.pending >= groupInput || g.batch.Full() {
		g.finish()
	}
}

// finish ends the turns that have been started.
func (g *group) finish() {
	unsent := 0 // the first connection whose replies are in g.replies
	for i, c := range g.conns {
		g.replies = c.run(&g.batch, g.replies)
		if len(g.replies) >= groupReplies || i == len(g.conns)-1 {
			for _, c := range g.conns[unsent : i+1] {
				c.endTurn()
			}
			unsent, g.replies = i+1, g.replies[:0]
		}
	}
	clear(g.conns)
	g.conns, g.input = g.conns[:0], g.input[:0]
	g.batch.Reset()
	g.pending = 0
	if cap(g.replies) > maxPooledBuffer {
		g.replies = nil
	}
}
