package commands

import (
	"math"
	"strconv"

	"github.com/corral-cache/corral/bloom"
	"github.com/corral-cache/corral/commands/resp"
	"github.com/corral-cache/corral/store"
)

var bloomFamily = family{group: "bf", category: "bloom", commands: []*command{
	{
		name: "bf.reserve", syntax: "key error_rate capacity [EXPANSION factor] [NONSCALING]",
		summary: "Creates an empty Bloom filter.",
		arity:   -4, flags: write | denyOOM, keys: oneKey, run: bfReserve,
	},
	{
		name: "bf.add", syntax: "key item", summary: "Adds an item to a Bloom filter, which it creates if need be.",
		arity: 3, flags: write | denyOOM | fast, keys: oneKey, run: bfAdd,
	},
	{
		name: "bf.madd", syntax: "key item...", summary: "Adds items to a Bloom filter, which it creates if need be.",
		arity: -3, flags: write | denyOOM, keys: oneKey, run: bfMAdd,
	},
	{
		name: "bf.exists", syntax: "key item", summary: "Tells whether an item may be in a Bloom filter.",
		arity: 3, flags: readOnly | fast, keys: oneKey, run: bfExists,
	},
	{
		name: "bf.mexists", syntax: "key item...", summary: "Tells whether each item may be in a Bloom filter.",
		arity: -3, flags: readOnly, keys: oneKey, run: bfMExists,
	},
}}

// These defaults, limits and errors are RedisBloom's.
var defaultFilter = bloom.Spec{ErrorRate: 0.01, Capacity: 100, Expansion: 2}

const (
	maxErrorRate = 0.25
	maxCapacity  = 1 << 30
	maxExpansion = 1 << 15

	errFilterFull replyError = "ERR non scaling filter is full"
)

func bfReserve(c *Client) error {
	if len(c.args) > 7 {
		return errArity(c.cmd)
	}
	spec, err := c.parseFilterSpec()
	if err != nil {
		return err
	}
	existing, err := c.tx.Open(&c.keys[0]).As(store.BloomFilter)
	if err != nil {
		return err
	}
	if existing != nil {
		return replyError("ERR item exists")
	}
	c.reply.OK()
	_, err = c.createFilter(spec)
	return err
}

func (c *Client) parseFilterSpec() (spec bloom.Spec, err error) {
	rate, err := strconv.ParseFloat(string(c.args[2]), 64)
	if err != nil || math.IsNaN(rate) {
		return spec, replyError("ERR bad error rate")
	}
	if rate <= 0 || rate >= 1 {
		return spec, replyError("ERR error rate must be in the range (0.000000, 1.000000)")
	}
	capacity, ok := resp.ParseInt(c.args[3])
	if !ok {
		return spec, replyError("ERR bad capacity")
	}
	if capacity < 1 || capacity > maxCapacity {
		return spec, errorf("ERR capacity must be in the range [1, %d]", maxCapacity)
	}
	expansion, err := c.parseExpansion()
	return bloom.Spec{ErrorRate: min(rate, maxErrorRate), Capacity: uint64(capacity), Expansion: uint64(expansion)}, err
}

// parseExpansion reads BF.RESERVE's options.
func (c *Client) parseExpansion() (int64, error) {
	var expansion int64
	var given, nonScaling bool
	for opts := c.options(4); opts.next(); {
		switch string(opts.word()) {
		case "nonscaling":
			nonScaling = true
		case "expansion":
			if len(opts.rest) == 0 {
				return 0, replyError("ERR no expansion")
			}
			if expansion, given = resp.ParseInt(opts.value()); !given {
				return 0, replyError("ERR bad expansion")
			}
		default:
			return 0, c.errOption(opts.current)
		}
	}
	switch {
	case nonScaling && expansion != 0:
		return 0, replyError("Nonscaling filters cannot expand")
	case expansion < 0 || expansion > maxExpansion:
		return 0, errorf("ERR expansion must be in the range [0, %d]", maxExpansion)
	case !given && !nonScaling:
		return int64(defaultFilter.Expansion), nil
	}
	return expansion, nil
}

func (c *Client) createFilter(spec bloom.Spec) (bloom.Filter, error) {
	zeros, err := c.editFilter(0, spec.Size())
	if err != nil {
		return nil, err
	}
	return bloom.Init(zeros, spec), nil
}

// editFilter returns the command's filter for changing, grown to size.
func (c *Client) editFilter(oldSize, size int) (bloom.Filter, error) {
	if size > max(oldSize, c.settings.FilterSizeLimit) {
		return nil, replyError("ERR filter exceeds maximum allowed size (filter-size-limit)")
	}
	return c.tx.Edit(&c.keys[0], store.BloomFilter, size)
}

func (c *Client) openFilter() (bloom.Filter, error) {
	filter, err := c.tx.Open(&c.keys[0]).As(store.BloomFilter)
	if filter == nil && err == nil {
		return c.createFilter(defaultFilter)
	}
	return filter, err
}

// addItem replies whether the item is new, and returns the filter as it now is.
func (c *Client) addItem(filter bloom.Filter, item []byte) (bloom.Filter, error) {
	hash := bloom.HashOf(item)
	if filter.Has(hash) {
		c.reply.Bool(false)
		return filter, nil
	}
	size, ok := filter.SizeForAdd()
	if !ok {
		return nil, errFilterFull
	}
	edited, err := c.editFilter(len(filter), size)
	if err != nil {
		return nil, err
	}
	edited.Add(hash, len(filter))
	c.reply.Bool(true)
	return edited, nil
}

func bfAdd(c *Client) error {
	filter, err := c.openFilter()
	if err == nil {
		_, err = c.addItem(filter, c.args[2])
	}
	return err
}

// bfMAdd stops at the first item that fails, and ends its array with the error.
func bfMAdd(c *Client) error {
	filter, err := c.openFilter()
	if err != nil {
		return err
	}
	start, tried := len(c.reply.Buffer), 0
	for _, item := range c.args[2:] {
		tried++
		if filter, err = c.addItem(filter, item); err != nil {
			c.replyError(err)
			break
		}
	}
	c.reply.Prepend(start, func() { c.reply.Array(tried) })
	return nil
}

func bfExists(c *Client) error {
	filter, _ := c.tx.Get(&c.keys[0]).As(store.BloomFilter) // Another type has no items.
	for _, item := range c.args[2:] {
		c.reply.Bool(bloom.Filter(filter).Has(bloom.HashOf(item)))
	}
	return nil
}

func bfMExists(c *Client) error {
	c.reply.Array(len(c.args) - 2)
	return bfExists(c)
}
