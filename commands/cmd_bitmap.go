package commands

import (
	"cmp"

	"github.com/corral-cache/corral/commands/bitmap"
	"github.com/corral-cache/corral/commands/resp"
	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store"
)

var bitmapFamily = family{group: "bitmap", category: "bitmap", commands: []*command{
	{
		name: "getbit", syntax: "key offset", summary: "Reads a bit of a string.",
		arity: 3, flags: readOnly | fast, keys: oneKey, run: getbit,
	},
	{
		name: "setbit", syntax: "key offset bit", summary: "Changes a bit of a string, padding it with zeros.",
		arity: 4, flags: write | denyOOM, keys: oneKey, run: setbit,
	},
	{
		name: "bitcount", syntax: "key [start end [BYTE|BIT]]", summary: "Counts the ones in a string.",
		arity: -2, flags: readOnly, keys: oneKey, run: bitcount,
	},
	{
		name: "bitpos", syntax: "key bit [start [end [BYTE|BIT]]]", summary: "Finds a string's first one or zero.",
		arity: -3, flags: readOnly, keys: oneKey, run: bitpos,
	},
	{
		name: "bitop", syntax: "(AND|OR|XOR|NOT) destkey key...", summary: "Stores a bitwise combination of strings.",
		arity: -4, flags: write | denyOOM, keys: keySpec{first: 2, last: -1, step: 1}, run: bitop,
	},
}}

const errBitOffset replyError = "ERR bit offset is not an integer or out of range"

// parseBitOffset reads an offset that is given in units of so many bits.
func (c *Client) parseBitOffset(arg []byte, unit int64) (int64, error) {
	n, ok := resp.ParseInt(arg)
	if !ok || n < 0 || n > (int64(c.settings.MaxBulkLen)*8-1)/unit {
		return 0, errBitOffset
	}
	return n * unit, nil
}

func getbit(c *Client) error {
	offset, err := c.parseBitOffset(c.args[2], 1)
	if err != nil {
		return err
	}
	value, err := c.tx.Get(&c.keys[0]).As(store.String)
	c.reply.Bit(bitmap.Get(value, offset))
	return err
}

func setbit(c *Client) error {
	offset, err := c.parseBitOffset(c.args[2], 1)
	if err != nil {
		return err
	}
	bit, ok := resp.ParseInt(c.args[3])
	if !ok || bit&^1 != 0 {
		return replyError("ERR bit is not an integer or out of range")
	}
	value, err := c.editBitmap(int(offset>>3) + 1)
	if err != nil {
		return err
	}
	c.reply.Bit(bitmap.Get(value, offset))
	bitmap.Set(value, offset, bit == 1)
	return nil
}

// editBitmap returns the command's string for changing, at least size long.
func (c *Client) editBitmap(size int) ([]byte, error) {
	value, err := c.tx.Open(&c.keys[0]).As(store.String)
	if err != nil {
		return nil, err
	}
	return c.tx.Edit(&c.keys[0], store.String, max(len(value), size))
}

// A bitRange is the part of a string that a command looks at.
type bitRange struct {
	indexRange
	inBits bool
}

// parseBitRange reads [start [end [BYTE|BIT]]]. Redis's commands differ in which
// mistake they report first.
func parseBitRange(args [][]byte, unitBeforeEnd bool) (r bitRange, err error) {
	if len(args) > 3 {
		return r, errSyntax
	}
	var errStart, errEnd, errUnit error
	r.end = -1
	if len(args) > 0 {
		r.start, errStart = parseInt(args[0])
	}
	if len(args) > 1 {
		r.end, errEnd = parseInt(args[1])
	}
	if len(args) > 2 {
		if r.inBits = matchesName(args[2], "bit"); !r.inBits && !matchesName(args[2], "byte") {
			errUnit = errSyntax
		}
	}
	if unitBeforeEnd {
		return r, cmp.Or(errStart, errUnit, errEnd)
	}
	return r, cmp.Or(errStart, errEnd, errUnit)
}

// bits returns the bits of value that r covers, with to excluded.
func (r bitRange) bits(value []byte) (from, to int64) {
	if r.inBits {
		return r.within(int64(len(value)) * 8)
	}
	from, to = r.within(int64(len(value)))
	return from * 8, to * 8
}

func bitcount(c *Client) error {
	if len(c.args) == 3 {
		return errSyntax
	}
	r, err := parseBitRange(c.args[2:], false)
	if err != nil {
		return err
	}
	value, err := c.tx.Get(&c.keys[0]).As(store.String)
	if r.backwardsFromEnd() {
		value = nil
	}
	from, to := r.bits(value)
	c.reply.Int(bitmap.Count(value, from, to))
	return err
}

func bitpos(c *Client) error {
	bit, err := parseInt(c.args[2])
	if err != nil {
		return err
	}
	if bit&^1 != 0 {
		return replyError("ERR The bit argument must be 1 or 0.")
	}
	r, err := parseBitRange(c.args[3:], true)
	if err != nil {
		return err
	}
	value, err := c.tx.Get(&c.keys[0]).As(store.String)
	from, to := r.bits(value)
	position := bitmap.Index(value, from, to, bit == 1)
	// A missing key is all zeros, and so is what follows a range with no end.
	if position < 0 && bit == 0 && (value == nil || len(c.args) < 5 && from < to) {
		position = to
	}
	c.reply.Int(position)
	return err
}

func bitop(c *Client) error {
	destination, sourceKeys := &c.keys[0], c.keys[1:]
	var op bitmap.Op
	switch name := c.args[1]; {
	case matchesName(name, "and"):
		op = bitmap.And
	case matchesName(name, "or"):
		op = bitmap.Or
	case matchesName(name, "xor"):
		op = bitmap.Xor
	case !matchesName(name, "not"):
		return errSyntax
	case len(sourceKeys) > 1:
		return replyError("ERR BITOP NOT must be called with a single source key.")
	}

	sources, size := make([][]byte, len(sourceKeys)), 0
	for i := range sourceKeys {
		var err error
		if sources[i], err = c.tx.Get(&sourceKeys[i]).As(store.String); err != nil {
			return err
		}
		size = max(size, len(sources[i]))
	}
	c.reply.Int(int64(size))
	if size == 0 {
		c.tx.Delete(destination)
		return nil
	}
	// The destination may be one of the sources, so the result is built apart.
	result := make([]byte, size)
	copy(result, sources[0])
	for _, source := range sources[1:] {
		op(result, source)
	}
	if op == nil {
		bitmap.Invert(result)
	}
	return c.tx.Put(destination, store.String, result, expiry.Lifetime{})
}
