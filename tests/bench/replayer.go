package main

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"github.com/corral-cache/corral/tests/internal/proc"
)

const (
	// stallLimit is how long a server may be silent before the run fails.
	stallLimit = 30 * time.Second

	readBufferSize = 256 << 10
)

// A replayer plays a tape to one server from a single thread. Each connection
// sends a batch, reads all its replies, and then takes the tape's next batch.
type replayer struct {
	tape  tape
	taken int // batches so far; a turn resumes where the last one stopped
	conns []*conn
	polls []unix.PollFd // parallel to conns
	buf   []byte
}

// replayed is the [driver] that encodes its requests beforehand.
func replayed(w workload) connector {
	t := recordWorkload(w)
	return func(s *proc.Server) (generator, error) {
		return dialReplayer(s.Port, connections, t, w.want)
	}
}

func dialReplayer(port, conns int, t tape, want marker) (*replayer, error) {
	r := &replayer{tape: t, buf: make([]byte, readBufferSize)}
	for range conns {
		c, err := dial(port, want)
		if err != nil {
			r.close()
			return nil, err
		}
		r.conns = append(r.conns, c)
		r.polls = append(r.polls, unix.PollFd{Fd: int32(c.fd)})
	}
	return r, nil
}

func (r *replayer) close() {
	for _, c := range r.conns {
		c.close()
	}
}

func (r *replayer) run(d time.Duration) (burst, error) {
	start := time.Now()
	requests, err := r.playWhile(func() bool { return time.Since(start) < d })
	return burst{requests, time.Since(start)}, err
}

func (r *replayer) playOnce() error {
	_, err := r.playWhile(func() bool { return r.taken < len(r.tape) })
	return err
}

// playWhile sends batches for as long as more says so, then waits for the
// replies still due. It returns the number of requests answered.
func (r *replayer) playWhile(more func() bool) (requests int, err error) {
	for {
		inFlight := false
		for i, c := range r.conns {
			poll := &r.polls[i]
			if err := c.advance(poll.Revents, r.buf); err != nil {
				return 0, err
			}
			if c.idle() && more() {
				b := r.tape[r.taken%len(r.tape)]
				r.taken++
				requests += b.requests
				if err := c.send(b); err != nil {
					return 0, err
				}
			}
			poll.Events, poll.Revents = c.interest(), 0
			inFlight = inFlight || !c.idle()
		}
		if !inFlight {
			return requests, nil
		}
		if err := r.awaitEvents(); err != nil {
			return 0, err
		}
	}
}

// awaitEvents sleeps, as a real client would. Spinning would spare the server
// the wake-ups, but measured slower: the two CPUs may share hardware.
func (r *replayer) awaitEvents() error {
	ready, err := unix.Poll(r.polls, int(stallLimit.Milliseconds()))
	if err != nil {
		return unlessTransient("poll", err)
	}
	if ready == 0 {
		return fmt.Errorf("no reply in %v", stallLimit)
	}
	return nil
}
