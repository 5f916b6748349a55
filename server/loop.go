package server

import (
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// courtesy is how long a busy loop runs before it lets other goroutines have
// its processor. The scheduler would make the sweeper, and a new connection,
// wait ten times as long.
const courtesy = time.Millisecond

// waiting is a way for a loop to wait for events.
type waiting uint8

const (
	noWait waiting = iota
	// waitInRuntime parks the goroutine, which frees its processor at once.
	waitInRuntime
	// waitInKernel takes a third of the system calls, but the runtime may need
	// 20 ms to notice that the processor is free. Clients in the same process
	// would wait for that, and so would the goroutine that accepts.
	waitInKernel
)

// A loop serves a share of the connections on one goroutine. There is a loop
// for each core. In each round it gives one turn to every connection that has
// something to do, so none can starve the others.
type loop struct {
	server *Server
	poller *poller
	conns  map[*conn]struct{}
	ready  []*conn // to have a turn in the next round
	group  group
	// churned says that a connection has just come or gone, so another may come.
	churned bool

	load atomic.Int64 // connections, with those that are still to be adopted

	// Other goroutines reach the loop through these.
	mu       sync.Mutex
	arrivals []net.Conn
	woken    []*conn
	stopping bool
	asleep   bool // the poller needs an interrupt for the above to be seen
}

func newLoop(s *Server) (*loop, error) {
	p, err := newPoller()
	if err != nil {
		return nil, err
	}
	return &loop{server: s, poller: p, conns: make(map[*conn]struct{})}, nil
}

// post changes what mu guards, and has the loop look at it.
func (l *loop) post(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	if l.asleep {
		l.asleep = false
		l.poller.interrupt()
	}
}

// add hands a connection to a loop that has not been told to stop.
func (l *loop) add(netConn net.Conn) {
	l.load.Add(1)
	l.post(func() { l.arrivals = append(l.arrivals, netConn) })
}

// stop makes run close every connection and return.
func (l *loop) stop() { l.post(func() { l.stopping = true }) }

func (l *loop) run() {
	defer l.poller.close()
	var round []*conn
	for yielded := time.Now(); l.gather(); {
		round, l.ready = l.ready, round[:0]
		for _, c := range round {
			c.scheduled = false
			l.group.add(c)
		}
		l.group.finish()
		clear(round)
		if time.Since(yielded) > courtesy {
			l.poller.yield()
			yielded = time.Now()
		}
	}
	for c := range l.conns {
		c.flush()
		c.close()
	}
}

// gather schedules the connections that have something to do, and waits if
// there are none. It reports false when the loop is to stop.
func (l *loop) gather() bool {
	l.mu.Lock()
	idle := len(l.ready)+len(l.arrivals)+len(l.woken) == 0 && !l.stopping
	l.asleep = idle
	l.mu.Unlock()

	switch {
	case !idle:
		l.poller.poll(noWait)
	case l.server.dedicated && !l.churned:
		l.poller.poll(waitInKernel)
	default:
		l.poller.poll(waitInRuntime)
	}
	l.churned = false

	l.mu.Lock()
	for _, c := range l.woken {
		c.inWoken, c.woken = false, true
		c.schedule()
	}
	clear(l.woken)
	arrivals, stopping := l.arrivals, l.stopping
	l.asleep, l.arrivals, l.woken = false, nil, l.woken[:0]
	l.mu.Unlock()

	for _, netConn := range arrivals {
		if err := l.adopt(netConn); err != nil {
			l.load.Add(-1)
			l.server.log.Warn("cannot serve a connection", "error", err)
		}
	}
	return !stopping
}
