package commands

import (
	"math"

	"github.com/corral-cache/corral/cluster"
	"github.com/corral-cache/corral/commands/resp"
)

// A State says what to do with a client next.
type State uint8

// The states.
const (
	Drained State = iota // Serve it when more input has arrived.
	Yielded              // Serve it again.
	Parked               // Serve it after Peer.Wake.
	Closing              // Close it.
)

// yieldBytes of replies are worth sending before more requests run.
const yieldBytes = 64 << 10

// Serve runs the requests at the start of in, which [Client.ReadAhead] has just
// been given, and appends their replies to out. The next input must start with
// what this call did not consume.
func (c *Client) Serve(b *Batch, in, out []byte) (consumed int, _ []byte, _ State) {
	c.reply.Buffer = out
	consumed, state := c.serve(b, in, len(out)+yieldBytes)
	c.unpublished.BytesIn += int64(consumed)
	c.unpublished.BytesOut += int64(len(c.reply.Buffer) - len(out))
	c.publish()
	out, c.reply.Buffer, c.args, c.keys, c.ahead = c.reply.Buffer, nil, nil, nil, readAhead{}
	return consumed, out, state
}

func (c *Client) serve(b *Batch, in []byte, yieldAt int) (consumed int, _ State) {
	shared := b.mark() // What is before this, other clients may still need.
	for {
		b.prefetch(c.engine.store)
		c.tx.Tick()
		start := consumed
		for i := range c.ahead.requests {
			r := &c.ahead.requests[i]
			c.execute(b, r)
			if c.wait != nil {
				c.requests.Reset()
				return consumed, Parked
			}
			consumed = start + r.end
			if c.closing {
				return consumed, Closing
			}
			if len(c.reply.Buffer) >= yieldAt && consumed < len(in) {
				c.requests.Reset() // What was read ahead will be read again.
				return consumed, Yielded
			}
		}
		if c.ahead.err != nil {
			c.replyError(c.ahead.err)
			return consumed, Closing
		}
		if !c.ahead.more || consumed == len(in) {
			return consumed, Drained
		}
		b.truncate(shared)
		c.ReadAhead(b, in[consumed:])
	}
}

func (c *Client) useSettings() {
	s := c.engine.policy.Load()
	c.settings = s
	c.requests.Limits = resp.Limits{Argument: s.MaxBulkLen, Request: s.QueryBufferLimit}
}

// execute runs one request under its locks, and writes its reply unless it parks.
func (c *Client) execute(b *Batch, r *request) {
	if len(r.args) == 0 {
		return // An empty request has no reply.
	}
	if r.err != nil {
		if isHTTP(r.args[0]) {
			c.closing = true
		} else {
			c.replyError(r.err)
		}
		return
	}
	c.cmd, c.args, c.keys = r.cmd, r.args, r.keys
	for i := range c.keys {
		c.keys[i].DB = c.db // The batch may have selected another since it was read.
	}
	start := len(c.reply.Buffer)
	c.reply.Limit = start + c.settings.ReplyLimit
	if c.cmd.flags&write != 0 {
		// Its reply may be all that is left of a value, and holds no more than one.
		c.reply.Limit = math.MaxInt
	}

	c.begin(b, r)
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

// isHTTP recognises the lines that come before the body of an HTTP request. Any
// web page can make a browser send one to loopback, with commands as the body.
func isHTTP(name []byte) bool { return matchesName(name, "post") || matchesName(name, "host:") }

// begin locks the shards that the request needs.
func (c *Client) begin(b *Batch, r *request) {
	hotKeys := c.engine.hotKeys
	if c.wait != nil {
		c.keys[0] = c.wait.key // It stays in the queue that it was routed to.
		c.tx.Begin(c.wait.key.Shard())
		return
	}
	if c.cmd.flags&(readOnly|inspects) == readOnly {
		hotKeys.Observe(&b.sampler, c.keys, c.cmd.flags&fetches != 0)
	}
	if c.cmd.flags&routed != 0 && hotKeys.Active() {
		hotKeys.Begin(&c.tx, cluster.Read{Key: &c.keys[0], Reader: c.id, Leases: c.cmd.flags&blocking != 0})
		return
	}
	c.tx.Begin(r.shards)
}
