package commands

import (
	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/lease"
	"github.com/corral-cache/corral/store"
)

// plainWait is how long a plain GET that was told nil is expected to take.
const plainWait = 500

// readThrough reads a string for GET or MGET, whose caller takes nil as its cue
// to load the key. Of the readers of a stale entry, only one gets nil.
func (c *Client) readThrough(key *store.Key) ([]byte, error) {
	e := c.tx.Get(key)
	if e.Phase(c.tx.Now()) != expiry.Stale {
		return e.As(store.String)
	}
	answer, err := c.tx.Ask(key, e, &lease.Request{
		Reader: &c.loader, Plain: true, Wait: plainWait, Length: lease.DefaultLength, MaxStale: expiry.Never,
	})
	return answer.Value, err
}
