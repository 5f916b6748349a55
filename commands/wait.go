package commands

import (
	"bytes"
	"errors"

	"github.com/corral-cache/corral/store"
)

// errParked is what park returns.
var errParked = errors.New("parked")

// A wait is a request that could not be answered yet.
//
// Its handler has put the client in a key's queue, under the same lock as the
// read that found nothing, so no change can slip in between. The request stays
// at the head of the input, and runs again each time that the client is woken.
// Since it decides afresh, waking it needlessly does no harm.
type wait struct {
	key       store.Key
	stopAlarm func()
}

// park is returned by a handler that has queued the client on key. The handler
// runs again when the client is woken, and at the latest at the instant until.
func (c *Client) park(key *store.Key, until int64) error {
	if c.wait == nil {
		c.wait = &wait{key: *key}
		c.wait.key.Name = bytes.Clone(key.Name)
		c.tx.Uncounted = true // The first run has counted the miss.
	} else {
		c.wait.stopAlarm()
	}
	c.wait.stopAlarm = c.engine.clock.At(until, c.peer.Wake)
	return errParked
}

// endWait needs the shard of the key that is waited for.
func (c *Client) endWait() {
	c.tx.Withdraw(&c.wait.key, &c.loader)
	c.wait.stopAlarm()
	c.wait, c.tx.Uncounted = nil, false
}

// StopWaiting says that the peer will send no more, and may be gone. A request
// that would wait, or is waiting, is then answered as if its time were up.
func (c *Client) StopWaiting() { c.loader.CannotWait = true }
