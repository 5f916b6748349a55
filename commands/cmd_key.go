package commands

import (
	"bytes"

	"github.com/corral-cache/corral/store"
)

var keyFamily = family{group: "generic", category: "keyspace", commands: []*command{
	{
		name: "del", syntax: "key...", summary: "Deletes keys.",
		arity: -2, flags: write | brief, keys: allKeys, run: del,
	},
	{
		name: "unlink", syntax: "key...", summary: "Deletes keys, as DEL does.",
		arity: -2, flags: write | fast, keys: allKeys, run: del,
	},
	{
		name: "exists", syntax: "key...", summary: "Counts the keys that exist.",
		arity: -2, flags: readOnly | fast, keys: allKeys, run: exists,
	},
	{
		name: "touch", syntax: "key...", summary: "Counts the keys that exist, as EXISTS does.",
		arity: -2, flags: readOnly | fast, keys: allKeys, run: exists,
	},
	{
		name: "type", syntax: "key", summary: "Names the type of a key's value.",
		arity: 2, flags: readOnly | fast, keys: oneKey, run: typeOf,
	},
	{
		name: "rename", syntax: "key newkey", summary: "Renames a key, in place of any other with the new name.",
		arity: 3, flags: write, keys: twoKeys, run: rename,
	},
	{
		name: "renamenx", syntax: "key newkey", summary: "Renames a key if the new name is free.",
		arity: 3, flags: write | fast, keys: twoKeys, run: renamenx,
	},
	{
		name: "copy", syntax: "key newkey [DB number] [REPLACE]", summary: "Copies a key, with its deadline.",
		arity: -3, flags: write | denyOOM, keys: twoKeys, run: copyKey,
	},
	{
		name: "move", syntax: "key db", summary: "Moves a key to a database in which its name is free.",
		arity: 3, flags: write | fast, keys: oneKey, run: move,
	},
}}

const errNoSuchKey replyError = "ERR no such key"

// typeNames are what TYPE answers. A filter's is RedisBloom's.
var typeNames = [...]string{store.None: "none", store.String: "string", store.BloomFilter: "MBbloom--"}

func del(c *Client) error {
	var deleted int64
	for i := range c.keys {
		if c.tx.Delete(&c.keys[i]) {
			deleted++
		}
	}
	c.reply.Int(deleted)
	return nil
}

func exists(c *Client) error {
	var found int64
	for i := range c.keys {
		if c.tx.Get(&c.keys[i]).Exists() {
			found++
		}
	}
	c.reply.Int(found)
	return nil
}

func typeOf(c *Client) error {
	c.reply.Status(typeNames[c.tx.Get(&c.keys[0]).Type()])
	return nil
}

func rename(c *Client) error {
	from, to := &c.keys[0], &c.keys[1]
	c.tx.Open(to)
	source := c.tx.Open(from)
	if !source.Exists() {
		return errNoSuchKey
	}
	c.reply.OK()
	if bytes.Equal(from.Name, to.Name) {
		return nil
	}
	return c.moveEntry(source, from, to)
}

func renamenx(c *Client) error {
	from, to := &c.keys[0], &c.keys[1]
	taken, source := c.tx.Open(to).Exists(), c.tx.Open(from)
	if !source.Exists() {
		return errNoSuchKey
	}
	c.reply.Bit(!taken)
	if taken {
		return nil
	}
	return c.moveEntry(source, from, to)
}

func move(c *Client) (err error) {
	from, to := &c.keys[0], c.keys[0]
	if to.DB, err = c.parseDB(c.args[2]); err != nil {
		return err
	}
	if to.DB == from.DB {
		return errSameObject
	}
	taken, source := c.tx.Open(&to).Exists(), c.tx.Open(from)
	c.reply.Bit(source.Exists() && !taken)
	if !source.Exists() || taken {
		return nil
	}
	return c.moveEntry(source, from, &to)
}

func (c *Client) moveEntry(source store.Entry, from, to *store.Key) error {
	err := c.tx.Copy(to, source)
	if err == nil {
		c.tx.Delete(from)
	}
	return err
}

func copyKey(c *Client) error {
	from, to := &c.keys[0], c.keys[1]
	replace := false
	opts := c.options(3)
	for opts.next() {
		switch string(opts.word()) {
		case "replace":
			replace = true
		case "db":
			var err error
			to.DB, err = c.parseDB(opts.value())
			opts.fail(err)
		default:
			opts.fail(errSyntax)
		}
	}
	if opts.err != nil {
		return opts.err
	}
	if to.DB == from.DB && bytes.Equal(to.Name, from.Name) {
		return errSameObject
	}
	taken, source := c.tx.Open(&to).Exists(), c.tx.Get(from)
	copies := source.Exists() && (replace || !taken)
	c.reply.Bit(copies)
	if !copies {
		return nil
	}
	return c.tx.Copy(&to, source)
}
