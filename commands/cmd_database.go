package commands

import "github.com/corral-cache/corral/commands/resp"

var databaseFamily = family{group: "server", category: "keyspace", commands: []*command{
	{
		name: "dbsize", summary: "Counts the keys in the database.",
		arity: 1, flags: readOnly | fast | allShards, run: dbsize,
	},
	{
		name: "flushdb", syntax: "[ASYNC|SYNC]", summary: "Empties the database.",
		arity: -1, flags: write | dangerous | allShards, run: func(c *Client) error { return c.flush(c.db, c.db+1) },
	},
	{
		name: "flushall", syntax: "[ASYNC|SYNC]", summary: "Empties every database.",
		arity: -1, flags: write | dangerous | allShards, run: func(c *Client) error { return c.flush(0, c.settings.Databases) },
	},
	{
		name: "swapdb", syntax: "index1 index2", summary: "Exchanges the contents of two databases.",
		arity: 3, flags: write | fast | dangerous | allShards, run: swapdb,
	},
}}

func dbsize(c *Client) error {
	c.reply.Int(int64(c.tx.Len(c.db)))
	return nil
}

// flush empties a range of databases, with to excluded.
func (c *Client) flush(from, to int) error {
	async := len(c.args) == 2 && matchesName(c.args[1], "async")
	if len(c.args) > 2 || len(c.args) == 2 && !async && !matchesName(c.args[1], "sync") {
		return errSyntax
	}
	for db := from; db < to; db++ {
		c.tx.Flush(db)
	}
	if !async {
		c.tx.FreeFlushed()
	}
	c.reply.OK()
	return nil
}

func swapdb(c *Client) error {
	var dbs [2]int
	for i, ordinal := range []string{"first", "second"} {
		n, ok := resp.ParseInt(c.args[1+i])
		if !ok || n != int64(int32(n)) {
			return errorf("ERR invalid %s DB index", ordinal)
		}
		dbs[i] = int(n)
	}
	if min(dbs[0], dbs[1]) < 0 || max(dbs[0], dbs[1]) >= c.settings.Databases {
		return errDBRange
	}
	c.tx.Swap(dbs[0], dbs[1])
	c.reply.OK()
	return nil
}
