package commands

import "github.com/corral-cache/corral/store"

var substringFamily = family{group: "string", category: "string", commands: []*command{
	{
		name: "strlen", syntax: "key", summary: "Counts a string's bytes.",
		arity: 2, flags: readOnly | fast | routed, keys: oneKey, run: strlen,
	},
	{
		name: "getrange", syntax: "key start end", summary: "Reads part of a string.",
		arity: 4, flags: readOnly | routed, keys: oneKey, run: getrange,
	},
	{
		name: "substr", syntax: "key start end", summary: "Is an older name for GETRANGE.",
		arity: 4, flags: readOnly | routed, keys: oneKey, run: getrange,
	},
	{
		name: "setrange", syntax: "key offset value", summary: "Overwrites part of a string, padding it with zeros.",
		arity: 4, flags: write | denyOOM, keys: oneKey, run: setrange,
	},
	{
		name: "append", syntax: "key value", summary: "Adds to the end of a string.",
		arity: 3, flags: write | denyOOM | fast, keys: oneKey, run: appendString,
	},
}}

func strlen(c *Client) error {
	value, err := c.tx.Get(&c.keys[0]).As(store.String)
	c.reply.Int(int64(len(value)))
	return err
}

func getrange(c *Client) error {
	r, err := parseRange(c.args[2], c.args[3])
	if err != nil {
		return err
	}
	value, err := c.tx.Get(&c.keys[0]).As(store.String)
	if r.backwardsFromEnd() {
		value = nil
	}
	from, to := r.within(int64(len(value)))
	c.reply.Bulk(value[from:to])
	return err
}

// An indexRange includes both its ends. A negative index counts from the end.
type indexRange struct{ start, end int64 }

func parseRange(start, end []byte) (r indexRange, err error) {
	if r.start, err = parseInt(start); err == nil {
		r.end, err = parseInt(end)
	}
	return r, err
}

// within returns the part of 0..length that r covers, with to excluded. As in
// Redis, an index before the start stands for the first element.
func (r indexRange) within(length int64) (from, to int64) {
	resolve := func(index int64) int64 {
		if index < 0 {
			return max(index+length, 0)
		}
		return index
	}
	to = min(resolve(r.end), length-1) + 1
	return min(resolve(r.start), to), to
}

// backwardsFromEnd reports a range that some commands take as empty even where
// both its ends stand for the first element.
func (r indexRange) backwardsFromEnd() bool { return r.end < r.start && r.start < 0 }

func setrange(c *Client) error {
	offset, err := parseInt(c.args[2])
	if err != nil {
		return err
	}
	if offset < 0 {
		return replyError("ERR offset is out of range")
	}
	value, err := c.tx.Open(&c.keys[0]).As(store.String)
	if err != nil || len(c.args[3]) == 0 {
		c.reply.Int(int64(len(value)))
		return err
	}
	return c.overwrite(len(value), offset, c.args[3])
}

func appendString(c *Client) error {
	value, err := c.tx.Open(&c.keys[0]).As(store.String)
	if err != nil {
		return err
	}
	return c.overwrite(len(value), int64(len(value)), c.args[2])
}

// overwrite puts part at offset in a string of this length, and replies with
// the new length.
func (c *Client) overwrite(length int, offset int64, part []byte) error {
	if offset > int64(c.settings.MaxBulkLen-len(part)) {
		return errTooLong
	}
	value, err := c.tx.Edit(&c.keys[0], store.String, max(length, int(offset)+len(part)))
	if err != nil {
		return err
	}
	copy(value[offset:], part)
	c.reply.Int(int64(len(value)))
	return nil
}
