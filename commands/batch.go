package commands

import "github.com/corral-cache/corral/store"

const (
	// batchRequests is how many pipelined requests are read ahead, so that their
	// cache misses overlap. More would push the first out of the cache again.
	batchRequests = 32
	// batchKeys bounds the keys that are prefetched, for the same reason.
	batchKeys = 256
	// batchBytes stops the reading ahead where copying outweighs the misses.
	batchBytes = 64 << 10
)

// A batch is requests that have been parsed and located and have not run.
// Batches are pooled, so an idle client has none and a busy core reuses one.
type batch struct {
	requests [batchRequests]request
	size     int
	args     [][]byte
	keys     []store.Key
}

type request struct {
	cmd    *command
	err    error    // why the request cannot run
	args   [][]byte // if none, the other fields mean nothing
	keys   []store.Key
	shards store.ShardSet
	end    int // offset in the input
}

// fill replaces the batch by the next requests of in. It reports whether in may
// hold more, or an error to send after the batch.
func (b *batch) fill(c *Client, in []byte) (more bool, err error) {
	b.size, b.args, b.keys = 0, b.args[:0], b.keys[:0]
	for end := 0; b.size < batchRequests && len(b.keys) < batchKeys && end < batchBytes; {
		first := len(b.args)
		args, size, err := c.requests.Next(in[end:], b.args)
		if size == 0 {
			return false, err
		}
		end += size
		b.args = args
		r := &b.requests[b.size]
		b.size++
		if r.args, r.end = args[first:], end; len(r.args) > 0 {
			if r.cmd, r.err = c.engine.table.resolve(r.args); r.err == nil {
				b.locate(r, c.engine.store, c.db)
			}
		}
	}
	return true, nil
}

// locate finds the request's keys, and the shards that it needs.
func (b *batch) locate(r *request, s *store.Store, db int) {
	spec, first := &r.cmd.keys, len(b.keys)
	r.shards = 0
	for i, end := spec.first, spec.end(r.args); i < end; i += spec.step {
		b.keys = append(b.keys, store.Key{})
		key := &b.keys[len(b.keys)-1]
		s.Locate(key, db, r.args[i])
		r.shards |= key.Shard()
	}
	r.keys = b.keys[first:]
	if r.cmd.flags&allShards != 0 {
		r.shards = s.AllShards()
	}
}

func (b *batch) prefetch(s *store.Store) {
	if len(b.keys) > 1 {
		s.Prefetch(b.keys[:min(len(b.keys), batchKeys)])
	}
}
