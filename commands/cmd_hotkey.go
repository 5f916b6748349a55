package commands

import (
	"github.com/corral-cache/corral/cluster"
	"github.com/corral-cache/corral/commands/resp"
)

var hotKeyFamily = family{group: "hotkey", category: "keyspace", commands: []*command{
	{
		name: "hotkey.list", syntax: "[count] [BYCOUNT]", summary: "Lists the most-read keys, with their reads and copies.",
		arity: -1, flags: readOnly | dangerous, run: hotKeyList,
	},
	{
		name: "hotkey.spread", syntax: "key copies", summary: "Keeps so many copies of a key on other shards; 0 ends it.",
		arity: 3, flags: admin, keys: oneKey, run: hotKeySpread,
	},
	{
		name: "hotkey.replicas", syntax: "key", summary: "Names a key's copies and their shards.",
		arity: 2, flags: readOnly | fast | inspects, keys: oneKey, run: hotKeyReplicas,
	},
}}

func hotKeyList(c *Client) error {
	count, by := int64(10), cluster.ByRate
	for opts := c.options(1); opts.next(); {
		n, isNumber := resp.ParseInt(opts.current)
		switch {
		case string(opts.word()) == "bycount":
			by = cluster.ByCount
		case !isNumber:
			return c.errOption(opts.current)
		case n < 1:
			return replyError("ERR count must be positive")
		default:
			count = n
		}
	}
	c.engine.reviewHotKeys()
	readings := c.engine.hotKeys.Readings(c.db, by)
	var rows []any
	for _, r := range readings[:min(int64(len(readings)), count)] {
		reads := r.Rate
		if by == cluster.ByCount {
			reads = r.Count
		}
		rows = append(rows, []any{r.Name, reads, r.Copies})
	}
	c.replyValue(rows)
	return nil
}

func hotKeySpread(c *Client) error {
	copies, ok := resp.ParseInt(c.args[2])
	if !ok || copies < 0 || copies > int64(c.settings.Shards) {
		return errorf("ERR copies must be an integer from 0 to %d, the number of shards", c.settings.Shards)
	}
	if err := c.engine.hotKeys.Spread(&c.tx, &c.keys[0], int(copies)); err != nil {
		return errorf("ERR %v", err)
	}
	c.reply.OK()
	return nil
}

func hotKeyReplicas(c *Client) error {
	var rows []any
	for replica, shard := range c.engine.hotKeys.Replicas(&c.keys[0]) {
		rows = append(rows, []any{cluster.ReplicaName(c.args[1], replica), shard})
	}
	c.replyValue(rows)
	return nil
}
