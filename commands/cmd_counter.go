package commands

import (
	"math"
	"strconv"

	"github.com/corral-cache/corral/commands/longdouble"
	"github.com/corral-cache/corral/store"
)

var counterFamily = family{group: "string", category: "string", commands: []*command{
	{
		name: "incr", syntax: "key", summary: "Adds one to an integer.",
		arity: 2, flags: write | denyOOM | fast, keys: oneKey, run: func(c *Client) error { return c.increment(1) },
	},
	{
		name: "decr", syntax: "key", summary: "Takes one from an integer.",
		arity: 2, flags: write | denyOOM | fast, keys: oneKey, run: func(c *Client) error { return c.increment(-1) },
	},
	{
		name: "incrby", syntax: "key amount", summary: "Adds to an integer.",
		arity: 3, flags: write | denyOOM | fast, keys: oneKey, run: incrby,
	},
	{
		name: "decrby", syntax: "key amount", summary: "Takes from an integer.",
		arity: 3, flags: write | denyOOM | fast, keys: oneKey, run: decrby,
	},
	{
		name: "incrbyfloat", syntax: "key amount", summary: "Adds to a floating-point number.",
		arity: 3, flags: write | denyOOM | fast, keys: oneKey, run: incrbyfloat,
	},
}}

func incrby(c *Client) error {
	amount, err := parseInt(c.args[2])
	if err != nil {
		return err
	}
	return c.increment(amount)
}

func decrby(c *Client) error {
	amount, err := parseInt(c.args[2])
	if err != nil {
		return err
	}
	if amount == math.MinInt64 {
		return replyError("ERR decrement would overflow")
	}
	return c.increment(-amount)
}

func (c *Client) increment(amount int64) error {
	var n int64
	value, err := c.tx.Open(&c.keys[0]).As(store.String)
	if value != nil {
		n, err = parseInt(value)
	}
	if err != nil {
		return err
	}
	sum := n + amount
	if (sum < n) != (amount < 0) {
		return replyError("ERR increment or decrement would overflow")
	}
	c.reply.Int(sum)
	var digits [20]byte
	return c.replaceNumber(strconv.AppendInt(digits[:0], sum, 10))
}

func incrbyfloat(c *Client) error {
	value, err := c.tx.Open(&c.keys[0]).As(store.String)
	if err != nil {
		return err
	}
	if value == nil {
		value = []byte("0")
	}
	n, nValid := longdouble.Parse(value)
	amount, amountValid := longdouble.Parse(c.args[2])
	if !nValid || !amountValid {
		return replyError("ERR value is not a valid float")
	}
	sum, finite := n.Add(amount)
	if !finite {
		return replyError("ERR increment would produce NaN or Infinity")
	}
	text := sum.Text()
	c.reply.Bulk(text)
	return c.replaceNumber(text)
}

// replaceNumber stores a counter's new value, which keeps its deadline.
func (c *Client) replaceNumber(text []byte) error {
	value, err := c.tx.Edit(&c.keys[0], store.String, len(text))
	copy(value, text)
	return err
}
