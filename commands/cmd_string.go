package commands

import (
	"bytes"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store"
)

var keyValuePairs = keySpec{first: 1, last: -1, step: 2}

var stringFamily = family{group: "string", category: "string", commands: []*command{
	{
		name: "get", syntax: "key", summary: "Reads a string.",
		arity: 2, flags: readOnly | fast | fetches | routed, keys: oneKey, run: get,
	},
	{
		name: "mget", syntax: "key...", summary: "Reads several strings at one instant.",
		arity: -2, flags: readOnly | fast | fetches, keys: allKeys, run: mget,
	},
	{
		name: "getdel", syntax: "key", summary: "Reads a string and deletes it.",
		arity: 2, flags: write | fast, keys: oneKey, run: getdel,
	},
	{
		name: "getex", syntax: "key [EX seconds|PX milliseconds|EXAT unix-seconds|PXAT unix-milliseconds|PERSIST]",
		summary: "Reads a string and changes its deadline.",
		arity:   -2, flags: write | fast, keys: oneKey, run: getex,
	},
	{
		name: "set", syntax: "key value [NX|XX|IFEQ old|IFNE old] [GET] " +
			"[EX seconds|PX milliseconds|EXAT unix-seconds|PXAT unix-milliseconds|KEEPTTL] [GRACE n] [JITTER n]",
		summary: "Stores a string, in place of anything that the key holds.",
		arity:   -3, flags: write | denyOOM | brief, keys: oneKey, run: set,
	},
	{
		name: "setnx", syntax: "key value", summary: "Stores a string if the key is free.",
		arity: 3, flags: write | denyOOM | fast, keys: oneKey, run: msetnx,
	},
	{
		name: "setex", syntax: "key seconds value", summary: "Stores a string for so many seconds.",
		arity: 4, flags: write | denyOOM | brief, keys: oneKey, run: setFor(inSeconds),
	},
	{
		name: "psetex", syntax: "key milliseconds value", summary: "Stores a string for so many milliseconds.",
		arity: 4, flags: write | denyOOM | brief, keys: oneKey, run: setFor(inMillis),
	},
	{
		name: "getset", syntax: "key value", summary: "Stores a string and reads the one that it replaces.",
		arity: 3, flags: write | denyOOM | fast, keys: oneKey, run: getset,
	},
	{
		name: "mset", syntax: "(key value)...", summary: "Stores several strings at one instant.",
		arity: -3, flags: write | denyOOM, keys: keyValuePairs, run: mset,
	},
	{
		name: "msetnx", syntax: "(key value)...", summary: "Stores several strings if all their keys are free.",
		arity: -3, flags: write | denyOOM, keys: keyValuePairs, run: msetnx,
	},
	{
		name: "delex", syntax: "key [IFEQ value|IFNE value]", summary: "Deletes a key, if its string passes the test.",
		arity: -2, flags: write | fast, keys: oneKey, run: delex,
	},
	{
		name: "delifeq", syntax: "key value", summary: "Deletes a string if it equals the value.",
		arity: 3, flags: write | fast, keys: oneKey, run: delifeq,
	},
}}

func get(c *Client) error {
	value, err := c.readThrough(&c.keys[0], true)
	c.reply.BulkOrNull(value)
	return err
}

func mget(c *Client) error {
	c.reply.Array(len(c.keys))
	for i := range c.keys {
		value, _ := c.readThrough(&c.keys[i], false) // Another type reads as nil.
		c.reply.BulkOrNull(value)
	}
	return nil
}

func getdel(c *Client) error {
	value, err := c.tx.Open(&c.keys[0]).As(store.String)
	if err != nil {
		return err
	}
	c.reply.BulkOrNull(value)
	c.tx.Delete(&c.keys[0])
	return nil
}

func getex(c *Client) error {
	var ttl ttlOptions
	opts := c.options(2)
	for opts.next() {
		if string(opts.word()) == "persist" {
			choose(&opts, &ttl.form, dropTTL)
		} else if !ttl.takeTTL(&opts) {
			opts.fail(errSyntax)
		}
	}
	if opts.err != nil {
		return opts.err
	}
	key := &c.keys[0]
	value, err := c.tx.OpenDeadline(key).As(store.String)
	c.reply.BulkOrNull(value)
	if value == nil || ttl.form == noTTL {
		return err
	}
	life, err := c.lifetime(&ttl)
	switch {
	case err != nil:
		return err
	case ttl.form == dropTTL:
		return c.tx.SetDeadline(key, 0)
	default:
		return c.expireAt(key, life.Deadline)
	}
}

// A condition is a test of what a key holds.
type condition uint8

const (
	always condition = iota
	ifMissing
	ifPresent
	ifEqual
	ifNotEqual
)

func (cond condition) holds(e store.Entry, operand []byte) (bool, error) {
	switch cond {
	case ifMissing, ifPresent:
		return e.Exists() == (cond == ifPresent), nil
	case ifEqual, ifNotEqual:
		value, err := e.As(store.String)
		return (value != nil && bytes.Equal(value, operand)) == (cond == ifEqual), err
	}
	return true, nil
}

// setOptions are those of SET, which the older commands spell in other ways.
type setOptions struct {
	ttl      ttlOptions
	cond     condition
	operand  []byte
	replyOld bool
}

func set(c *Client) error {
	var o setOptions
	opts := c.options(3)
	for opts.next() {
		switch string(opts.word()) {
		case "nx":
			choose(&opts, &o.cond, ifMissing)
		case "xx":
			choose(&opts, &o.cond, ifPresent)
		case "ifeq":
			choose(&opts, &o.cond, ifEqual)
			o.operand = opts.value()
		case "ifne":
			choose(&opts, &o.cond, ifNotEqual)
			o.operand = opts.value()
		case "get":
			o.replyOld = true
		case "keepttl":
			choose(&opts, &o.ttl.form, keepTTL)
		default:
			if !o.ttl.takeTTL(&opts) && !o.ttl.takeProtection(&opts) {
				opts.fail(errSyntax)
			}
		}
	}
	if opts.err != nil {
		return opts.err
	}
	return c.setString(c.args[2], &o)
}

func setFor(form ttlForm) func(*Client) error {
	return func(c *Client) error {
		return c.setString(c.args[3], &setOptions{ttl: ttlOptions{form: form, amount: c.args[2]}})
	}
}

func getset(c *Client) error { return c.setString(c.args[2], &setOptions{replyOld: true}) }

func (c *Client) setString(value []byte, o *setOptions) error {
	key := &c.keys[0]
	life, err := c.lifetime(&o.ttl)
	if err != nil {
		return err
	}
	var old store.Entry
	if o.cond != always || o.replyOld || o.ttl.form == keepTTL {
		old = c.tx.Open(key)
	}
	proceed, err := o.cond.holds(old, o.operand)
	if err != nil {
		return err
	}
	switch {
	case o.replyOld:
		oldValue, err := old.As(store.String)
		if err != nil {
			return err
		}
		c.reply.BulkOrNull(oldValue)
	case proceed:
		c.reply.OK()
	default:
		c.reply.Null()
	}
	if !proceed {
		return nil
	}
	if o.ttl.form == keepTTL {
		life.Deadline = old.AskedDeadline()
	} else if o.ttl.form.relative() {
		c.protect(key, &life, o.cond == always)
	}
	return c.tx.Put(key, store.String, value, life)
}

func mset(c *Client) error {
	if len(c.args)%2 == 0 {
		return errArity(c.cmd)
	}
	c.reply.OK()
	return c.putPairs()
}

func msetnx(c *Client) error {
	if len(c.args)%2 == 0 {
		return errArity(c.cmd)
	}
	free := true
	for i := range c.keys {
		if c.tx.Open(&c.keys[i]).Exists() {
			free = false
		}
	}
	c.reply.Bit(free)
	if !free {
		return nil
	}
	return c.putPairs()
}

func (c *Client) putPairs() error {
	for i := range c.keys {
		if err := c.tx.Put(&c.keys[i], store.String, c.args[2+2*i], expiry.Lifetime{}); err != nil {
			return err
		}
	}
	return nil
}

func delex(c *Client) error {
	if len(c.args) == 2 {
		return del(c)
	}
	if len(c.args) != 4 {
		return errArity(c.cmd)
	}
	switch e := c.tx.Open(&c.keys[0]); {
	case !e.Exists():
		c.reply.Int(0)
		return nil
	case e.Type() != store.String:
		return replyError("ERR Key should be of string type if conditions are specified")
	case matchesName(c.args[2], "ifeq"):
		return c.deleteIf(e, ifEqual, c.args[3])
	case matchesName(c.args[2], "ifne"):
		return c.deleteIf(e, ifNotEqual, c.args[3])
	default:
		return replyError("ERR Invalid condition. Use IFEQ or IFNE")
	}
}

func delifeq(c *Client) error { return c.deleteIf(c.tx.Open(&c.keys[0]), ifEqual, c.args[2]) }

func (c *Client) deleteIf(e store.Entry, cond condition, operand []byte) error {
	proceed, err := cond.holds(e, operand)
	c.reply.Bit(proceed && err == nil && c.tx.Delete(&c.keys[0]))
	return err
}
