package commands

import (
	"math"
	"strconv"
	"strings"

	"github.com/corral-cache/corral/commands/glob"
	"github.com/corral-cache/corral/store"
)

var scanFamily = family{group: "generic", category: "keyspace", commands: []*command{
	{
		name: "scan", syntax: "cursor [MATCH pattern] [COUNT count] [TYPE type]", summary: "Lists the keys, a few at a time.",
		arity: -2, flags: readOnly | allShards, run: scan,
	},
	{
		name: "keys", syntax: "pattern", summary: "Lists all the keys that match a pattern.",
		arity: 2, flags: readOnly | dangerous | allShards, run: keys,
	},
	{
		name: "randomkey", summary: "Names a key at random.",
		arity: 1, flags: readOnly | allShards, run: randomkey,
	},
}}

// A keyFilter picks keys by name and type. A nil field allows all.
type keyFilter struct{ pattern, typeName []byte }

func (f keyFilter) allows(name []byte, e store.Entry) bool {
	return (f.pattern == nil || glob.Match(f.pattern, name)) &&
		(f.typeName == nil || strings.EqualFold(string(f.typeName), typeNames[e.Type()]))
}

// replyKeys writes an array of the keys that a scan finds.
func (c *Client) replyKeys(cursor uint64, count int, filter keyFilter) (next uint64) {
	start, found := len(c.reply.Buffer), 0
	next = c.tx.Scan(c.db, cursor, count, func(name []byte, e store.Entry) {
		if filter.allows(name, e) {
			c.reply.Bulk(name)
			found++
		}
	})
	c.reply.Prepend(start, func() { c.reply.Array(found) })
	return next
}

func scan(c *Client) error {
	cursor, err := strconv.ParseUint(strings.TrimPrefix(string(c.args[1]), "+"), 10, 64)
	if err != nil {
		return replyError("ERR invalid cursor")
	}
	var filter keyFilter
	count := int64(10)
	opts := c.options(2)
	for opts.next() {
		switch string(opts.word()) {
		case "match":
			filter.pattern = opts.value()
		case "type":
			filter.typeName = opts.value()
		case "count":
			if count = opts.int(); count < 1 {
				opts.fail(errSyntax)
			}
		case "novalues":
			opts.fail(replyError("ERR NOVALUES option can only be used in HSCAN"))
		default:
			opts.fail(errSyntax)
		}
	}
	if opts.err != nil {
		return opts.err
	}
	c.reply.Array(2)
	start := len(c.reply.Buffer)
	cursor = c.replyKeys(cursor, int(count), filter)
	c.reply.Prepend(start, func() { c.reply.String(strconv.FormatUint(cursor, 10)) })
	return nil
}

func keys(c *Client) error {
	c.replyKeys(0, math.MaxInt, keyFilter{pattern: c.args[1]})
	return nil
}

func randomkey(c *Client) error {
	c.reply.BulkOrNull(c.tx.RandomKey(c.db))
	return nil
}
