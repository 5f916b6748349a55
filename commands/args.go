package commands

import (
	"math"

	"github.com/corral-cache/corral/commands/resp"
)

func parseInt(arg []byte) (int64, error) {
	n, ok := resp.ParseInt(arg)
	if !ok {
		return 0, errNotInteger
	}
	return n, nil
}

// parseDB reads the number of a database.
func (c *Client) parseDB(arg []byte) (int, error) {
	n, err := parseInt(arg)
	switch {
	case err != nil:
		return 0, err
	case n < math.MinInt32 || n > math.MaxInt32:
		return 0, errorf("ERR value is out of range, value must between %d and %d", math.MinInt32, math.MaxInt32)
	case n < 0 || n >= int64(c.settings.Databases):
		return 0, errDBRange
	}
	return int(n), nil
}

// options walks over a command's optional arguments. It stops at the first
// error, which the handler checks once, after its loop:
//
//	opts := c.options(2)
//	for opts.next() {
//		switch string(opts.word()) {
//		case "count":
//			count = opts.int()
//		default:
//			opts.fail(errSyntax)
//		}
//	}
//	if opts.err != nil {
type options struct {
	rest    [][]byte
	current []byte
	err     error
	lowered [16]byte // longer than any option
}

// options returns a walk over the arguments from this position on.
func (c *Client) options(from int) options { return options{rest: c.args[from:]} }

// next moves to the next option, if there is one and nothing has failed.
func (o *options) next() bool {
	if len(o.rest) == 0 || o.err != nil {
		return false
	}
	o.current, o.rest = o.rest[0], o.rest[1:]
	return true
}

// word returns the current option in lower case.
func (o *options) word() []byte {
	word := o.lowered[:copy(o.lowered[:], o.current)]
	for i, c := range word {
		word[i] = lower(c)
	}
	return word
}

// value takes the argument after the current option.
func (o *options) value() []byte {
	if len(o.rest) == 0 {
		o.fail(errSyntax)
		return nil
	}
	value := o.rest[0]
	o.rest = o.rest[1:]
	return value
}

// int takes the argument after the current option, as an integer.
func (o *options) int() int64 {
	n, err := parseInt(o.value())
	o.fail(err)
	return n
}

// fail records err, unless that is nil or another came first.
func (o *options) fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

// choose sets one of a group of options that exclude each other. The zero value
// is none of them. As in Redis, the same one may be repeated.
func choose[T comparable](o *options, chosen *T, choice T) {
	var none T
	if *chosen != none && *chosen != choice {
		o.fail(errSyntax)
	}
	*chosen = choice
}

// valueOf is value for one of Corral's own options, whose errors name it.
func (o *options) valueOf(name string) []byte {
	if len(o.rest) == 0 {
		o.fail(errorf("ERR %s needs a value", name))
	}
	return o.value()
}

// millis is valueOf for a length of time in milliseconds.
func (o *options) millis(name string, least int64) int64 {
	n, err := parseMillis(name, o.valueOf(name), 1, least)
	o.fail(err)
	return n
}
