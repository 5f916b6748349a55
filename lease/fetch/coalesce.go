package fetch

import (
	"context"
	"slices"
)

// A call is one Fetch that awaits its result.
type call struct {
	ctx context.Context
	request
	done chan<- result // buffered, since the caller may have left
}

func (c *call) abandoned() bool { return c.ctx.Err() != nil }

// enqueue hands a call to the goroutine that serves its key, starting one if
// there is none.
func (c *Cache) enqueue(arrival *call) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open.Err() != nil {
		return ErrClosed
	}
	queue, served := c.arrivals[arrival.key]
	c.arrivals[arrival.key] = append(queue, arrival)
	if !served {
		c.working.Go(func() { c.serve(arrival.key) })
	}
	return nil
}

// serve answers the calls for a key in batches, until none are left.
//
// A call joins only a request that has not been sent yet. Joining a load under
// way, as singleflight does, would allow this:
//
//  1. A's loader reads the row.
//  2. Another process changes the row, and its DEL is acknowledged.
//  3. B arrives, joins A, and is given the old row.
//
// So B waits for the next batch, which usually costs one round trip: it finds
// A's fill, unless the server has rejected that.
func (c *Cache) serve(key string) {
	for batch := c.admit(key, nil); len(batch) > 0; batch = c.admit(key, batch) {
		first := batch[0]
		r, resolved := c.resolve(context.WithoutCancel(first.ctx), first.request)
		if resolved {
			for _, member := range batch {
				member.done <- r
			}
			batch = nil
		}
	}
}

// admit adds a key's arrivals to batch and drops the calls that were abandoned.
// If none remain, the key is no longer served.
func (c *Cache) admit(key string, batch []*call) []*call {
	c.mu.Lock()
	defer c.mu.Unlock()
	batch = slices.DeleteFunc(append(batch, c.arrivals[key]...), (*call).abandoned)
	if len(batch) == 0 {
		delete(c.arrivals, key)
	} else {
		c.arrivals[key] = nil
	}
	return batch
}
