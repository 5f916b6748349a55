package cluster

import (
	"math/rand/v2"
	"sync"

	"github.com/corral-cache/corral/store"
)

const (
	// MaxTracked is the number of keys whose reads are remembered.
	MaxTracked = 1 << 14
	ways       = 4

	// A name up to shortName long needs no allocation. One over maxName is not
	// tracked.
	shortName = 48
	maxName   = 1 << 10

	// The stride is set to take about samplesPerWindow, whatever the traffic.
	samplesPerWindow = 1024
	maxStride        = 4096
	// A key with firmSamples in a window keeps its place, and has a rate worth
	// acting on.
	firmSamples = 8

	// halfLife is how long it takes a key's count to fall by half.
	halfLife = 60 * 60 * 1000
)

// A Sampler picks the reads that one goroutine reports. The zero Sampler is ready.
type Sampler struct {
	skip   int // reads before the next sample
	weight int // reads that it will stand for
}

// A detector estimates how often the most-read keys are read. It is a
// set-associative table in which a new key replaces the least-read of its set,
// so a sample takes constant time and a flood of cold keys displaces little.
type detector struct {
	mu      sync.Mutex
	slots   *[MaxTracked]slot
	touched []*slot // sampled in this window

	window  int // its number
	started int64
	halved  int64
	samples int
	reads   int64
	stride  int
}

type slot struct {
	id      uint64
	db      int
	name    []byte
	count   float64 // of all its reads, fading
	fetched bool

	reads, samples int64 // in this window
	listed         bool  // in touched
	rate           int64 // reads a second in window rateOf
	rateOf         int

	short [shortName]byte
}

func newDetector(now int64) detector {
	return detector{
		slots: new([MaxTracked]slot), touched: make([]*slot, 0, MaxTracked),
		started: now, halved: now, stride: 1,
	}
}

// idOf tells keys apart but for a chance in 2^64, which no client can better.
func idOf(db int, hash uint64) uint64 { return hash + uint64(db)*0x9e3779b97f4a7c15 }

// Observe counts a read of each of the keys, by sampling. fetch says that the
// reader wants their whole strings, as from a cache.
func (h *HotKeys) Observe(s *Sampler, keys []store.Key, fetch bool) {
	if s.skip -= len(keys); s.skip < 0 {
		h.detector.sample(s, keys, fetch)
	}
}

func (d *detector) sample(s *Sampler, keys []store.Key, fetch bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for s.skip < 0 {
		d.record(&keys[len(keys)+s.skip], int64(max(s.weight, 1)), fetch)
		// An uneven stride keeps a regular pattern of reads from hiding a key.
		s.weight = d.stride
		s.skip += 1 + rand.N(2*d.stride-1)
	}
}

func (d *detector) record(key *store.Key, weight int64, fetch bool) {
	d.reads += weight
	if d.samples++; d.samples%samplesPerWindow == 0 {
		d.stride = min(2*d.stride, maxStride)
	}
	s := d.slotFor(key)
	if s == nil {
		return
	}
	if !s.listed {
		s.listed = true
		d.touched = append(d.touched, s)
	}
	s.count += float64(weight)
	s.reads += weight
	s.samples++
	s.fetched = s.fetched || fetch
}

func (d *detector) setOf(id uint64) []slot { return d.slots[id%(MaxTracked/ways)*ways:][:ways] }

// slotFor returns the key's slot, making one if it can.
func (d *detector) slotFor(key *store.Key) *slot {
	id := idOf(key.DB, key.Hash())
	var victim *slot
	set := d.setOf(id)
	for i := range set {
		s := &set[i]
		if s.id == id {
			return s
		}
		if s.samples < firmSamples && (victim == nil || s.count < victim.count) {
			victim = s
		}
	}
	if victim == nil || len(key.Name) > maxName {
		return nil
	}
	*victim = slot{id: id, db: key.DB, name: victim.name, listed: victim.listed}
	if victim.name == nil {
		victim.name = victim.short[:]
	}
	victim.name = append(victim.name[:0], key.Name...)
	return victim
}

// A sighting is a key that was read often in a window.
type sighting struct {
	id          uint64
	db          int
	name        string
	reads, rate int64
	share       float64 // of all reads
}

// endWindow starts a new window if this one has lasted length. It then returns
// the keys that had at least one in share of its reads.
func (d *detector) endWindow(now, length, share int64) (frequent []sighting, ended bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	elapsed := now - d.started
	if elapsed < 0 {
		d.started = now // The clock was set back.
	}
	if elapsed < length {
		return nil, false
	}
	for _, s := range d.touched {
		s.rate, s.rateOf = s.reads*1000/elapsed, d.window
		if s.samples >= firmSamples && s.reads*share >= d.reads {
			frequent = append(frequent, sighting{s.id, s.db, string(s.name), s.reads, s.rate, float64(s.reads) / float64(d.reads)})
		}
		s.reads, s.samples, s.listed = 0, 0, false
	}
	d.stride = int(min(1+d.reads*length/elapsed/samplesPerWindow, maxStride))
	d.touched, d.started, d.samples, d.reads = d.touched[:0], now, 0, 0
	d.window++
	if now-d.halved >= halfLife {
		d.halved = now
		for i := range d.slots {
			if s := &d.slots[i]; s.name != nil {
				s.count /= 2
			}
		}
	}
	return frequent, true
}

// tracked returns the keys of a database that a ranking includes, in no order.
func (d *detector) tracked(db int, by Ranking) (keys []Reading) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for i := range d.slots {
		s := &d.slots[i]
		r := Reading{Count: int64(s.count), id: s.id}
		if s.rateOf == d.window-1 {
			r.Rate = s.rate
		}
		if s.db == db && (by == ByCount && s.fetched || by == ByRate && (r.Rate > 0 || s.samples > 0)) {
			r.Name = string(s.name)
			keys = append(keys, r)
		}
	}
	return keys
}
