package commands

import (
	"bytes"

	"github.com/corral-cache/corral/commands/bitmap"
	"github.com/corral-cache/corral/commands/resp"
	"github.com/corral-cache/corral/store"
)

var bitfieldFamily = family{group: "bitmap", category: "bitmap", commands: []*command{
	{
		name:    "bitfield",
		syntax:  "key [GET type offset|SET type offset value|INCRBY type offset amount|OVERFLOW (WRAP|SAT|FAIL)]...",
		summary: "Reads and changes integers of any width in a string.",
		arity:   -2, flags: write | denyOOM, keys: oneKey, run: bitfield,
	},
	{
		name: "bitfield_ro", syntax: "key [GET type offset]...", summary: "Reads integers of any width in a string.",
		arity: -2, flags: readOnly | fast, keys: oneKey, run: bitfield,
	},
}}

type fieldVerb uint8

const (
	getField fieldVerb = iota
	setField
	incrementField
)

// A fieldStep is one operation of a BITFIELD.
type fieldStep struct {
	verb     fieldVerb
	field    bitmap.Field
	operand  int64
	overflow bitmap.Overflow
}

func bitfield(c *Client) error {
	steps, err := c.parseFieldSteps(make([]fieldStep, 0, 8))
	if err != nil {
		return err
	}
	size := 0 // that the writes need
	for _, step := range steps {
		if step.verb != getField {
			size = max(size, step.field.Bytes())
		}
	}
	var value []byte
	switch {
	case size == 0:
		value, err = c.tx.Get(&c.keys[0]).As(store.String)
	case c.cmd.flags&write == 0:
		err = replyError("ERR BITFIELD_RO only supports the GET subcommand")
	default:
		value, err = c.editBitmap(size)
	}
	if err != nil {
		return err
	}
	c.reply.Array(len(steps))
	for _, step := range steps {
		if n, ok := step.apply(value); ok {
			c.reply.Int(n)
		} else {
			c.reply.Null()
		}
	}
	return nil
}

func (s fieldStep) apply(value []byte) (reply int64, ok bool) {
	reply = s.field.Get(value)
	var stored int64
	switch s.verb {
	case getField:
		return reply, true
	case setField:
		stored, ok = s.field.Fit(s.operand, s.overflow)
	case incrementField:
		stored, ok = s.field.Add(reply, s.operand, s.overflow)
		reply = stored
	}
	if ok {
		s.field.Set(value, stored)
	}
	return reply, ok
}

func (c *Client) parseFieldSteps(steps []fieldStep) ([]fieldStep, error) {
	overflow := bitmap.Wrap
	opts := c.options(2)
	for opts.next() {
		step, operands := fieldStep{overflow: overflow}, 3
		switch string(opts.word()) {
		case "overflow":
			overflow = takeOverflow(&opts)
			continue
		case "get":
			operands = 2
		case "set":
			step.verb = setField
		case "incrby":
			step.verb = incrementField
		default:
			return nil, errSyntax
		}
		if len(opts.rest) < operands {
			return nil, errSyntax
		}
		var err error
		if step.field, err = c.parseField(opts.value(), opts.value()); err != nil {
			return nil, err
		}
		if step.verb != getField {
			step.operand = opts.int()
		}
		steps = append(steps, step)
	}
	return steps, opts.err
}

func takeOverflow(opts *options) bitmap.Overflow {
	switch name := opts.value(); {
	case matchesName(name, "sat"):
		return bitmap.Saturate
	case matchesName(name, "fail"):
		return bitmap.Fail
	case !matchesName(name, "wrap"):
		opts.fail(replyError("ERR Invalid OVERFLOW type specified"))
	}
	return bitmap.Wrap
}

// parseField reads a type such as i8, and an offset in bits or, after #, in
// fields of that type.
func (c *Client) parseField(kind, offset []byte) (f bitmap.Field, err error) {
	width, signed := bytes.CutPrefix(kind, []byte("i"))
	maxWidth, known := int64(64), signed
	if !signed {
		width, known = bytes.CutPrefix(kind, []byte("u"))
		maxWidth = 63
	}
	n, ok := resp.ParseInt(width)
	if !known || !ok || n < 1 || n > maxWidth {
		return f, replyError("ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.")
	}
	f.Width, f.Signed = n, signed
	unit := int64(1)
	if index, inFields := bytes.CutPrefix(offset, []byte("#")); inFields {
		offset, unit = index, f.Width
	}
	f.Offset, err = c.parseBitOffset(offset, unit)
	return f, err
}
