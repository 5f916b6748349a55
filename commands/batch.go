package commands

import (
	"slices"

	"github.com/corral-cache/corral/cluster"
	"github.com/corral-cache/corral/store"
)

const (
	// aheadRequests is how many of a client's requests are read ahead, so that
	// their cache misses overlap.
	aheadRequests = 32
	// aheadBytes stops the reading ahead where copying outweighs the misses.
	aheadBytes = 64 << 10
	// batchKeys is how many keys are worth prefetching together. Many more would
	// push the first out of the cache again.
	batchKeys = 64
	// A batch that has grown past keptArgs, or would keep an input larger than
	// keptInput alive, is not reused.
	keptInput = 4 << 20
	keptArgs  = 1 << 14
)

// A Batch holds requests, of one client or several, that have been parsed and
// located and have not run. The zero Batch is empty.
type Batch struct {
	requests   []request
	args       [][]byte
	keys       []store.Key
	prefetched int  // keys before this
	pins       bool // it refers to a large input

	// sampler is here because a core has one batch.
	sampler cluster.Sampler
}

type request struct {
	args   [][]byte // if none, only end means anything
	cmd    *command
	err    error // why the request cannot run
	keys   []store.Key
	shards store.ShardSet
	end    int // offset in the input
}

// readAhead is a client's part of a batch.
type readAhead struct {
	requests []request
	more     bool  // the input may hold more requests
	err      error // what is wrong with the input after these
}

// ReadAhead adds the first requests of in to b, for [Client.Serve].
func (c *Client) ReadAhead(b *Batch, in []byte) {
	c.useSettings()
	b.pins = b.pins || cap(in) > keptInput
	start, ahead := b.mark(), readAhead{more: true}
	for end := 0; len(b.requests)-start.requests < aheadRequests && len(b.keys)-start.keys < batchKeys && end < aheadBytes; {
		first := len(b.args)
		args, size, err := c.requests.Next(in[end:], b.args)
		if size == 0 {
			ahead = readAhead{err: err}
			break
		}
		b.args, end = args, end+size
		r := extend(&b.requests)
		if r.args, r.end = args[first:], end; len(r.args) > 0 {
			if r.cmd, r.err = c.engine.table.resolve(r.args); r.err == nil {
				b.locate(r, c.engine.store, c.db)
			}
		}
	}
	ahead.requests = b.requests[start.requests:]
	c.ahead = ahead
}

// locate finds the request's keys, and the shards that it needs.
func (b *Batch) locate(r *request, s *store.Store, db int) {
	spec, first := &r.cmd.keys, len(b.keys)
	r.shards = 0
	for i, end := spec.first, spec.end(r.args); i < end; i += spec.step {
		key := extend(&b.keys)
		s.Locate(key, db, r.args[i])
		r.shards |= key.Shard()
	}
	r.keys = b.keys[first:]
	if r.cmd.flags&allShards != 0 {
		r.shards = s.AllShards()
	}
}

// extend adds an element, for the caller to overwrite. Filling one in place
// spares the stalls of building it elsewhere and copying it.
func extend[T any](s *[]T) *T {
	n := len(*s)
	if n == cap(*s) {
		*s = slices.Grow(*s, 1)
	}
	*s = (*s)[:n+1]
	return &(*s)[n]
}

// prefetch starts loading the keys that have been added since it last did.
func (b *Batch) prefetch(s *store.Store) {
	if fresh := b.keys[b.prefetched:]; len(fresh) > 1 {
		s.Prefetch(fresh[:min(len(fresh), 4*batchKeys)])
	}
	b.prefetched = len(b.keys)
}

// Full reports whether the batch should run before more clients add to it.
func (b *Batch) Full() bool { return len(b.keys) >= batchKeys }

// Reset empties a batch whose clients have all been served.
func (b *Batch) Reset() {
	if b.pins || cap(b.args) > keptArgs {
		*b = Batch{sampler: b.sampler}
	}
	b.truncate(batchMark{})
}

type batchMark struct{ requests, args, keys int }

func (b *Batch) mark() batchMark { return batchMark{len(b.requests), len(b.args), len(b.keys)} }

func (b *Batch) truncate(to batchMark) {
	b.requests, b.args, b.keys = b.requests[:to.requests], b.args[:to.args], b.keys[:to.keys]
	b.prefetched = to.keys
}
