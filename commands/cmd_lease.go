package commands

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/lease"
	"github.com/corral-cache/corral/store"
)

var leaseFamily = family{group: "lease", category: "string", commands: []*command{
	{
		name: "lease.get", syntax: "key [WAIT ms] [LEASE ms] [MAXSTALE ms] [BETA factor] [ID nonce]",
		summary: "Reads a string, or gets the one lease to load it.",
		arity:   -2, flags: readOnly | blocking | fast | fetches | routed, keys: oneKey, run: leaseGet,
	},
	{
		name: "lease.mget", syntax: "numkeys key... [LEASE ms] [MAXSTALE ms] [BETA factor]",
		summary: "Does LEASE.GET for several keys, without waiting.",
		arity:   -3, flags: readOnly | fast | fetches, keys: keySpec{first: 2, step: 1, counted: true}, run: leaseMGet,
	},
	{
		name: "lease.set", syntax: "key token value (EX seconds|PX milliseconds) [GRACE n] [JITTER n]",
		summary: "Stores a loaded value, unless the key was written to since the lease was granted.",
		arity:   -6, flags: write | denyOOM | fast, keys: oneKey, run: leaseSet,
	},
	{
		name: "lease.nil", syntax: "key token (EX seconds|PX milliseconds)",
		summary: "Ends a lease with the news that the origin has no such row.",
		arity:   5, flags: write | fast, keys: oneKey, run: leaseNil,
	},
	{
		name: "lease.release", syntax: "key token [RETRY ms|PASS ms]", summary: "Ends a lease with nothing loaded.",
		arity: -3, flags: write | fast, keys: oneKey, run: leaseRelease,
	},
	{
		name: "lease.extend", syntax: "key token ms", summary: "Makes a lease last so long from now.",
		arity: 4, flags: write | fast, keys: oneKey, run: leaseExtend,
	},
	{
		name: "lease.stale", syntax: "key (EX seconds|PX milliseconds)",
		summary: "Invalidates a string, but serves the old value so long.",
		arity:   4, flags: write | fast, keys: oneKey, run: leaseStale,
	},
	{
		name: "lease.info", syntax: "key", summary: "Describes a key's freshness and loading, and changes nothing.",
		arity: 2, flags: readOnly | fast | inspects, keys: oneKey, run: leaseInfo,
	},
}}

const maxNonce = 128

func leaseGet(c *Client) error {
	var req lease.Request
	if err := c.parseLeaseRequest(&req, 2, true); err != nil {
		return err
	}
	key := &c.keys[0]
	req.Limit = c.settings.ruleFor(key).limit
	answer, err := c.tx.Ask(key, c.tx.Get(key), &req)
	if answer.Status == lease.Parked {
		return c.park(key, answer.Millis)
	}
	c.replyAnswer(&answer)
	return err
}

func leaseMGet(c *Client) error {
	if len(c.keys) == 0 {
		return replyError("ERR numkeys must be from 1 to the number of keys given")
	}
	var req lease.Request
	if err := c.parseLeaseRequest(&req, 2+len(c.keys), false); err != nil {
		return err
	}
	// An error after a grant would lose the token, so the types come first.
	for i := range c.keys {
		if e := c.tx.Peek(&c.keys[i]); e.Exists() && e.Type() != store.String {
			return store.ErrWrongType
		}
	}
	c.reply.Array(len(c.keys))
	for i := range c.keys {
		req.Limit = c.settings.ruleFor(&c.keys[i]).limit
		answer, err := c.tx.Ask(&c.keys[i], c.tx.Get(&c.keys[i]), &req)
		if err != nil {
			return err
		}
		c.replyAnswer(&answer)
	}
	return nil
}

// parseLeaseRequest reads the options of LEASE.GET, of which WAIT and ID are
// only for a single key.
func (c *Client) parseLeaseRequest(req *lease.Request, from int, single bool) error {
	req.Reader, req.Length, req.MaxStale, req.Beta = &c.loader, lease.DefaultLength, expiry.Never, 1
	if len(c.args) == from {
		return nil
	}
	opts := c.options(from)
	for opts.next() {
		switch word := opts.word(); {
		case string(word) == "lease":
			req.Length = opts.millis("LEASE", 1)
		case string(word) == "maxstale":
			req.MaxStale = opts.millis("MAXSTALE", 0)
		case string(word) == "beta":
			req.Beta = takeBeta(&opts)
		case string(word) == "wait" && single:
			req.Wait = opts.millis("WAIT", 0)
		case string(word) == "id" && single:
			if req.Nonce = opts.valueOf("ID"); len(req.Nonce) == 0 || len(req.Nonce) > maxNonce {
				opts.fail(errorf("ERR ID must have 1 to %d bytes", maxNonce))
			}
		default:
			opts.fail(c.errOption(opts.current))
		}
	}
	return opts.err
}

func takeBeta(opts *options) float64 {
	beta, err := strconv.ParseFloat(string(opts.valueOf("BETA")), 64)
	if inRange := 0 <= beta && beta <= math.MaxFloat64; err != nil || !inRange {
		opts.fail(replyError("ERR BETA must be a finite number, 0 or more"))
	}
	return beta
}

func (c *Client) errOption(option []byte) error {
	return errorf("ERR %s has no option '%s'", strings.ToUpper(c.cmd.name), clip(option))
}

func (c *Client) replyAnswer(answer *lease.Answer) {
	c.reply.Array(4)
	c.reply.Status(answer.Status.String())
	c.reply.BulkOrNull(answer.Value)
	if answer.Token == 0 {
		c.reply.Null()
	} else {
		var raw [8]byte
		var text [16]byte
		binary.BigEndian.PutUint64(raw[:], uint64(answer.Token))
		c.reply.Bulk(hex.AppendEncode(text[:0], raw[:]))
	}
	c.reply.Int(answer.Millis)
}

// parseToken returns 0, which no lease has, for what is not a token.
func parseToken(arg []byte) lease.Token {
	var raw [8]byte
	if len(arg) != hex.EncodedLen(len(raw)) {
		return 0
	}
	if _, err := hex.Decode(raw[:], arg); err != nil {
		return 0
	}
	return lease.Token(binary.BigEndian.Uint64(raw[:]))
}

// parseCacheLifetime reads EX or PX, with GRACE and JITTER, as the lifetime of
// a cache entry.
func (c *Client) parseCacheLifetime(from int) (expiry.Lifetime, error) {
	var ttl ttlOptions
	opts := c.options(from)
	for opts.next() {
		switch form := ttlFormOf(opts.word()); {
		case form.relative() && ttl.form != noTTL:
			opts.fail(errorf("ERR %s takes one of EX and PX", strings.ToUpper(c.cmd.name)))
		case form.relative():
			name := [...]string{inSeconds: "EX", inMillis: "PX"}[form]
			ttl.form, ttl.amount = form, opts.valueOf(name)
			_, err := parseMillis(name, ttl.amount, form.unit(), 1)
			opts.fail(err)
		case !ttl.takeProtection(&opts):
			opts.fail(c.errOption(opts.current))
		}
	}
	if opts.err == nil && ttl.form == noTTL {
		opts.fail(errorf("ERR %s needs EX or PX", strings.ToUpper(c.cmd.name)))
	}
	if opts.err != nil {
		return expiry.Lifetime{}, opts.err
	}
	life, err := c.lifetime(&ttl)
	life.TTL = life.Deadline - c.tx.Now()
	return life, err
}

func leaseSet(c *Client) error {
	life, err := c.parseCacheLifetime(4)
	if err != nil {
		return err
	}
	c.protect(&c.keys[0], &life, false)
	stored, err := c.tx.Fill(&c.keys[0], parseToken(c.args[2]), c.args[3], life)
	c.reply.Bit(stored)
	return err
}

func leaseNil(c *Client) error {
	life, err := c.parseCacheLifetime(3)
	if err != nil {
		return err
	}
	c.reply.Bit(c.tx.FillAbsent(&c.keys[0], parseToken(c.args[2]), life.TTL))
	return nil
}

func leaseStale(c *Client) error {
	life, err := c.parseCacheLifetime(2)
	if err != nil {
		return err
	}
	found, err := c.tx.MarkStale(&c.keys[0], life.TTL)
	c.reply.Bit(found)
	return err
}

func leaseRelease(c *Client) error {
	var verdict lease.Status
	var length int64
	opts := c.options(3)
	for opts.next() {
		if verdict != 0 {
			return replyError("ERR LEASE.RELEASE takes one of RETRY and PASS")
		}
		switch string(opts.word()) {
		case "retry":
			verdict, length = lease.Fail, opts.millis("RETRY", 1)
		case "pass":
			verdict, length = lease.Pass, opts.millis("PASS", 1)
		default:
			opts.fail(c.errOption(opts.current))
		}
	}
	if opts.err != nil {
		return opts.err
	}
	c.reply.Bit(c.tx.Release(&c.keys[0], parseToken(c.args[2]), verdict, length))
	return nil
}

func leaseExtend(c *Client) error {
	length, err := parseMillis("ms", c.args[3], 1, 1)
	if err != nil {
		return err
	}
	c.reply.Bit(c.tx.Extend(&c.keys[0], parseToken(c.args[2]), length))
	return nil
}

func leaseInfo(c *Client) error {
	now := c.tx.Now()
	e, info := c.tx.Peek(&c.keys[0]), c.tx.LeaseInfo(&c.keys[0])
	life := e.Lifetime()
	state, ttl, grace := "cold", int64(-2), int64(0)
	switch e.Phase(now) {
	case expiry.Fresh:
		state, ttl, grace = "fresh", life.Left(now), life.Grace
	case expiry.Stale:
		state, ttl, grace = "stale", 0, life.Grace-(now-life.Deadline)
	case expiry.Gone:
	}
	holder := "none"
	if info.Voided {
		holder = "voided"
	} else if info.LeaseLeft > 0 {
		holder = "live"
	}
	c.replyFields(
		field{"state", state}, field{"ttl", ttl}, field{"grace", grace}, field{"load-time", life.LoadTime},
		field{"lease", holder}, field{"lease-left", info.LeaseLeft}, field{"waiters", info.Waiters},
		field{"verdict", info.Verdict.String()}, field{"verdict-left", info.VerdictLeft},
	)
	return nil
}
