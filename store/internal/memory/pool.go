// Package memory manages bytes outside the Go heap, where they cost the
// garbage collector nothing.
//
// A [Pool] takes chunks from the system and hands out spans of whole units. An
// [Arena] cuts spans into blocks of one size each and names a block by a 32-bit
// [Ref]. A store has one pool, and an arena for each shard.
package memory

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
)

const (
	unitBytes  = 4 << 10
	chunkUnits = chunkBytes / unitBytes

	// A span above maxSharedSpan gets a mapping of its own.
	maxSharedSpan = 2 << 20

	// trimStep bounds the time for which Trim holds the pool's lock.
	trimStep = 2 << 20

	// Discarding part of a huge page breaks it up, so free memory may stay
	// while it is under 1/trimShare of what is in use.
	trimShare = 32
)

// ErrExhausted means that no more memory can be had.
var ErrExhausted = errors.New("out of memory")

// A Pool hands out spans, lowest address first so that the rest stays
// untouched. It is safe for concurrent use, and the zero Pool is ready.
type Pool struct {
	mu     sync.Mutex
	chunks []*chunk
	used   int // bytes in spans
	dirty  int // bytes that are free but still resident
	toTrim int // bytes left in Trim's pass
}

type chunk struct {
	bytes     []byte
	used      bitmap
	dirty     bitmap // free units that have been written to
	usedUnits int
	longest   int // no run of free units is longer
	huge      bool
}

// A Span is a run of memory from a [Pool], aligned to a cache line at least.
type Span struct {
	Bytes []byte
	chunk *chunk // nil if the span has a mapping of its own
	unit  int
}

// Get returns a span of at least size bytes, with arbitrary contents.
func (p *Pool) Get(size int) (Span, error) {
	units := (size + unitBytes - 1) / unitBytes
	if size > maxSharedSpan {
		return p.getMapping(units * unitBytes)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.chunks {
		if start, ok := c.findRun(units); ok {
			return p.takeLocked(c, start, units), nil
		}
	}
	bytes, err := mapHuge(chunkBytes)
	if err != nil {
		return Span{}, err
	}
	c := &chunk{bytes: bytes, longest: chunkUnits, huge: true}
	p.chunks = append(p.chunks, c)
	return p.takeLocked(c, 0, units), nil
}

func (p *Pool) getMapping(size int) (Span, error) {
	bytes, err := mapHuge(size)
	if err != nil {
		return Span{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.used += size
	return Span{Bytes: bytes}, nil
}

func mapHuge(size int) ([]byte, error) {
	bytes, err := mapMemory(size)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrExhausted, err)
	}
	preferHugePages(bytes, true)
	return bytes, nil
}

// findRun returns the start of the first run of so many free units.
func (c *chunk) findRun(units int) (start int, ok bool) {
	if c.longest < units {
		return 0, false
	}
	longest := 0
	for start = c.used.next(0, false); start < chunkUnits; {
		end := c.used.next(start, true)
		if end-start >= units {
			return start, true
		}
		longest = max(longest, end-start)
		start = c.used.next(end, false)
	}
	c.longest = longest
	return 0, false
}

func (p *Pool) takeLocked(c *chunk, start, units int) Span {
	c.usedUnits += c.used.assign(start, units, true)
	p.used += units * unitBytes
	p.dirty -= c.dirty.assign(start, units, false) * unitBytes
	if !c.huge && c.usedUnits >= chunkUnits-chunkUnits/trimShare {
		c.setHuge(true)
	}
	end := (start + units) * unitBytes
	return Span{Bytes: c.bytes[start*unitBytes : end : end], chunk: c, unit: start}
}

func (c *chunk) setHuge(huge bool) {
	c.huge = huge
	preferHugePages(c.bytes, huge)
}

// Put takes back a span that Get returned.
func (p *Pool) Put(s Span) {
	c := s.chunk
	if c == nil {
		unmapMemory(s.Bytes)
	} else {
		poison(s.Bytes)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.used -= len(s.Bytes)
	if c != nil {
		units := len(s.Bytes) / unitBytes
		c.usedUnits -= c.used.assign(s.unit, units, false)
		c.longest = chunkUnits - c.usedUnits
		p.dirty += c.dirty.assign(s.unit, units, true) * unitBytes
	}
}

// Trim gives some free memory back to the system, and reports whether that
// ended a pass. A pass gives back about what was free when it began, so it ends
// even while spans are put back as fast as they are trimmed.
func (p *Pool) Trim() (done bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.toTrim == 0 {
		p.toTrim = p.dirty
	}
	if p.dirty > p.used/trimShare {
		p.toTrim = max(p.toTrim-p.trimLocked(), 0)
	} else {
		p.toTrim = 0
	}
	return p.toTrim == 0
}

// trimLocked trims one chunk by one step, and returns by how many bytes.
func (p *Pool) trimLocked() (trimmed int) {
	// The highest addresses are the last to be reused, so they go first.
	for i, c := range slices.Backward(p.chunks) {
		if trimmed = c.trim(); trimmed > 0 {
			p.dirty -= trimmed
			if c.usedUnits == 0 && c.dirty.next(0, true) == chunkUnits {
				unmapMemory(c.bytes)
				p.chunks = slices.Delete(p.chunks, i, i+1)
			}
			break
		}
	}
	return trimmed
}

// trim discards up to about trimStep dirty bytes, and returns how many.
func (c *chunk) trim() (trimmed int) {
	systemPage := os.Getpagesize()
	for start := c.dirty.next(0, true); start < chunkUnits && trimmed < trimStep; {
		if c.huge {
			c.setHuge(false) // Or the kernel would fill the holes in again.
		}
		end := min(c.dirty.next(start, false), start+trimStep/unitBytes)
		// A system page may be larger than a unit, and must be wholly free.
		from := (start*unitBytes + systemPage - 1) / systemPage * systemPage
		if to := end * unitBytes / systemPage * systemPage; from < to {
			discard(c.bytes[from:to])
		}
		trimmed += c.dirty.assign(start, end-start, false) * unitBytes
		start = c.dirty.next(end, true)
	}
	return trimmed
}

// Held returns the bytes that the pool holds from the system, in use or not.
func (p *Pool) Held() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used + p.dirty
}

// Close unmaps the pool's chunks. Every span must have been put back.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.chunks {
		unmapMemory(c.bytes)
	}
	p.chunks, p.dirty = nil, 0
}

// poison overwrites freed memory, so that a test which reads it fails.
func poison(b []byte) {
	if poisoning && len(b) > 0 {
		b[0] = 0xdb
		for done := 1; done < len(b); done *= 2 {
			copy(b[done:], b[:done])
		}
	}
}
