package drill

import (
	"sync"
	"time"
)

// A read is one request that the application has answered.
type read struct {
	due, done time.Time
	loaded    bool // the reader went to the origin itself
	old       bool
}

func (r read) latency() time.Duration { return r.done.Sub(r.due) }

type readLog struct {
	mu    sync.Mutex
	reads []read
}

func (l *readLog) add(r read) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reads = append(l.reads, r)
}

func (l *readLog) all() []read {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.reads
}

func (l *readLog) count(matches func(read) bool) (n int) {
	for _, r := range l.all() {
		if matches(r) {
			n++
		}
	}
	return n
}
