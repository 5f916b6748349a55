package commands

import "github.com/corral-cache/corral/store"

var expireFamily = family{group: "generic", category: "keyspace", commands: []*command{
	{
		name: "expire", syntax: "key seconds [NX|XX|GT|LT]", summary: "Ends a key in so many seconds.",
		arity: -3, flags: write | fast, keys: oneKey, run: expire(inSeconds),
	},
	{
		name: "pexpire", syntax: "key milliseconds [NX|XX|GT|LT]", summary: "Ends a key in so many milliseconds.",
		arity: -3, flags: write | fast, keys: oneKey, run: expire(inMillis),
	},
	{
		name: "expireat", syntax: "key unix-seconds [NX|XX|GT|LT]", summary: "Ends a key at a time in seconds.",
		arity: -3, flags: write | fast, keys: oneKey, run: expire(atSeconds),
	},
	{
		name: "pexpireat", syntax: "key unix-milliseconds [NX|XX|GT|LT]", summary: "Ends a key at a time in milliseconds.",
		arity: -3, flags: write | fast, keys: oneKey, run: expire(atMillis),
	},
	{
		name: "persist", syntax: "key", summary: "Removes a key's deadline.",
		arity: 2, flags: write | fast, keys: oneKey, run: persist,
	},
	{
		name: "ttl", syntax: "key", summary: "Tells the seconds until a key's deadline.",
		arity: 2, flags: readOnly | fast, keys: oneKey, run: tellDeadline(inSeconds),
	},
	{
		name: "pttl", syntax: "key", summary: "Tells the milliseconds until a key's deadline.",
		arity: 2, flags: readOnly | fast, keys: oneKey, run: tellDeadline(inMillis),
	},
	{
		name: "expiretime", syntax: "key", summary: "Tells a key's deadline in Unix seconds.",
		arity: 2, flags: readOnly | fast, keys: oneKey, run: tellDeadline(atSeconds),
	},
	{
		name: "pexpiretime", syntax: "key", summary: "Tells a key's deadline in Unix milliseconds.",
		arity: 2, flags: readOnly | fast, keys: oneKey, run: tellDeadline(atMillis),
	},
}}

// expireConditions are the options of EXPIRE.
type expireConditions struct{ ifNone, ifAny, ifLater, ifSooner bool }

func (c *Client) parseExpireConditions() (cond expireConditions, err error) {
	opts := c.options(3)
	for opts.next() {
		switch string(opts.word()) {
		case "nx":
			cond.ifNone = true
		case "xx":
			cond.ifAny = true
		case "gt":
			cond.ifLater = true
		case "lt":
			cond.ifSooner = true
		default:
			return cond, errorf("ERR Unsupported option %s", clip(opts.current))
		}
	}
	switch {
	case cond.ifNone && (cond.ifAny || cond.ifLater || cond.ifSooner):
		err = replyError("ERR NX and XX, GT or LT options at the same time are not compatible")
	case cond.ifLater && cond.ifSooner:
		err = replyError("ERR GT and LT options at the same time are not compatible")
	}
	return cond, err
}

// allow reports whether a key's deadline, or 0 for none, may become wanted.
func (cond expireConditions) allow(current, wanted int64) bool {
	if current == 0 {
		return !cond.ifAny && !cond.ifLater
	}
	return !cond.ifNone && (!cond.ifLater || wanted > current) && (!cond.ifSooner || wanted < current)
}

func expire(form ttlForm) func(*Client) error {
	return func(c *Client) error {
		cond, err := c.parseExpireConditions()
		if err != nil {
			return err
		}
		amount, err := parseInt(c.args[2])
		if err != nil {
			return err
		}
		deadline, ok := form.deadline(amount, c.tx.Now())
		if !ok {
			return c.errExpireTime()
		}
		key := &c.keys[0]
		e := c.tx.OpenDeadline(key)
		if e.Exists() && !cond.allow(e.Deadline(), deadline) {
			c.reply.Int(0)
			return nil
		}
		c.reply.Bit(e.Exists())
		return c.expireAt(key, deadline)
	}
}

// expireAt gives a key a deadline. One that has come is a DEL, also for a key
// that is missing and may be being loaded.
func (c *Client) expireAt(key *store.Key, deadline int64) error {
	if deadline <= c.tx.Now() {
		c.tx.Delete(key)
		return nil
	}
	return c.tx.SetDeadline(key, deadline)
}

func persist(c *Client) error {
	timed := c.tx.OpenDeadline(&c.keys[0]).Deadline() != 0
	c.reply.Bit(timed)
	if !timed {
		return nil
	}
	return c.tx.SetDeadline(&c.keys[0], 0)
}

func tellDeadline(form ttlForm) func(*Client) error {
	return func(c *Client) error {
		e := c.tx.Get(&c.keys[0])
		life := e.Lifetime()
		millis := life.Deadline
		if form.relative() {
			millis = life.Left(c.tx.Now())
		}
		switch unit := uint64(form.unit()); {
		case !e.Exists():
			c.reply.Int(-2)
		case life.Deadline == 0:
			c.reply.Int(-1)
		default:
			c.reply.Int(int64((uint64(millis) + unit/2) / unit))
		}
		return nil
	}
}
