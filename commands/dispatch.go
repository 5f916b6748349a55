package commands

import "github.com/corral-cache/corral/commands/resp"

// A State says what a connection does after it has sent what Serve wrote.
type State uint8

// The states.
const (
	Drained State = iota // Call Serve when more input has arrived.
	Yielded              // Call Serve again.
	Parked               // Call Serve after Peer.Wake.
	Closing              // Close the connection.
)

const (
	// yieldBytes of replies are worth sending before more requests run.
	yieldBytes = 64 << 10
	// A batch that has seen more input than this is not pooled, since it may be
	// large and would keep the input alive.
	maxPooledInput = 4 << 20
)

// Serve runs the requests at the start of in and appends their replies to out.
// The next call's input must start with what this one did not consume.
func (c *Client) Serve(in, out []byte) (consumed int, _ []byte, _ State) {
	c.reply.Buffer = out
	b := c.engine.batches.Get().(*batch)
	consumed, state := c.serve(b, in)
	if cap(in) <= maxPooledInput {
		c.engine.batches.Put(b)
	}
	c.unpublished.BytesIn += int64(consumed)
	c.unpublished.BytesOut += int64(len(c.reply.Buffer) - len(out))
	c.publish()
	out, c.reply.Buffer, c.args, c.keys = c.reply.Buffer, nil, nil, nil
	return consumed, out, state
}

func (c *Client) serve(b *batch, in []byte) (consumed int, _ State) {
	for {
		c.useSettings()
		more, err := b.fill(c, in[consumed:])
		b.prefetch(c.engine.store)
		c.tx.Tick()
		start := consumed
		for i := range b.size {
			r := &b.requests[i]
			c.execute(r)
			if c.wait != nil {
				c.requests.Reset()
				return consumed, Parked
			}
			consumed = start + r.end
			if c.closing {
				return consumed, Closing
			}
			if len(c.reply.Buffer) >= yieldBytes && consumed < len(in) {
				c.requests.Reset() // The rest of the batch will be read again.
				return consumed, Yielded
			}
		}
		if err != nil {
			c.replyError(err)
			return consumed, Closing
		}
		if !more || consumed == len(in) {
			return consumed, Drained
		}
	}
}

func (c *Client) useSettings() {
	s := c.engine.Settings()
	c.settings = s
	c.requests.Limits = resp.Limits{Argument: s.MaxBulkLen, Request: s.QueryBufferLimit}
	c.reply.Limit = yieldBytes + s.ReplyLimit
}

// execute runs one request under its locks, and writes its reply unless it parks.
func (c *Client) execute(r *request) {
	if len(r.args) == 0 {
		return // An empty request has no reply.
	}
	if r.err != nil {
		c.replyError(r.err)
		return
	}
	c.cmd, c.args, c.keys = r.cmd, r.args, r.keys
	for i := range c.keys {
		c.keys[i].DB = c.db // The batch may have selected another since it was read.
	}
	start := len(c.reply.Buffer)

	c.tx.Begin(r.shards)
	err := c.cmd.run(c)
	parked := err == errParked //nolint:errorlint // It is never wrapped.
	if c.wait != nil && !parked {
		c.endWait()
	}
	c.tx.End()

	if err != nil || c.reply.Overflowed {
		c.reply.Truncate(start)
		if parked {
			return
		}
		if err == nil {
			err = errReplyLimit
		}
		c.replyError(err)
	}
	c.unpublished.Commands++
	if c.cmd.flags&(fast|brief) == 0 {
		c.tx.Tick()
	}
}
