package commands

import (
	"math"
	"math/rand/v2"

	"github.com/corral-cache/corral/expiry"
)

// A ttlForm is a way to say when a key ends.
type ttlForm uint8

const (
	noTTL ttlForm = iota
	inSeconds
	inMillis
	atSeconds
	atMillis
	keepTTL
	dropTTL
)

// ttlFormOf returns the form for the options EX, PX, EXAT and PXAT.
func ttlFormOf(word []byte) ttlForm {
	switch string(word) {
	case "ex":
		return inSeconds
	case "px":
		return inMillis
	case "exat":
		return atSeconds
	case "pxat":
		return atMillis
	}
	return noTTL
}

func (f ttlForm) relative() bool { return f == inSeconds || f == inMillis }

// unit returns the milliseconds in the form's unit.
func (f ttlForm) unit() int64 {
	if f == inSeconds || f == atSeconds {
		return 1000
	}
	return 1
}

// deadline converts an amount in this form to an instant, unless that overflows.
func (f ttlForm) deadline(amount, now int64) (instant int64, ok bool) {
	if f.unit() != 1 && (amount > math.MaxInt64/1000 || amount < math.MinInt64/1000) {
		return 0, false
	}
	instant = amount * f.unit()
	if f.relative() {
		return instant + now, instant <= math.MaxInt64-now
	}
	return instant, true
}

func (c *Client) errExpireTime() error {
	return errorf("ERR invalid expire time in '%s' command", c.cmd.name)
}

// ttlOptions are the options that give a key its lifetime. Their numbers are
// read after all the options, since Redis reports a syntax error first.
type ttlOptions struct {
	form                  ttlForm
	amount, grace, jitter []byte
}

// takeTTL takes the current option if that is EX, PX, EXAT or PXAT.
func (t *ttlOptions) takeTTL(opts *options) bool {
	form := ttlFormOf(opts.word())
	if form == noTTL {
		return false
	}
	choose(opts, &t.form, form)
	t.amount = opts.value()
	return true
}

// takeProtection takes the current option if that is GRACE or JITTER.
func (t *ttlOptions) takeProtection(opts *options) bool {
	switch string(opts.word()) {
	case "grace":
		t.grace = opts.valueOf("GRACE")
	case "jitter":
		t.jitter = opts.valueOf("JITTER")
	default:
		return false
	}
	return true
}

// lifetime returns the lifetime that the options give, starting now. GRACE
// makes it a cache entry's.
func (c *Client) lifetime(t *ttlOptions) (life expiry.Lifetime, err error) {
	if (t.grace != nil || t.jitter != nil) && !t.form.relative() {
		return life, replyError("ERR GRACE and JITTER need EX or PX")
	}
	if t.amount == nil {
		return life, nil
	}
	amount, err := parseInt(t.amount)
	if err != nil {
		return life, err
	}
	var ok bool
	if life.Deadline, ok = t.form.deadline(amount, c.tx.Now()); !ok || amount <= 0 {
		return life, c.errExpireTime()
	}
	if t.jitter != nil {
		jitter, err := parseMillis("JITTER", t.jitter, t.form.unit(), 0)
		if err != nil {
			return life, err
		}
		life.Deadline = expiry.After(life.Deadline, rand.N(jitter+1))
	}
	if t.grace != nil {
		life.TTL = life.Deadline - c.tx.Now()
		life.Grace, err = parseMillis("GRACE", t.grace, t.form.unit(), 0)
	}
	return life, err
}

// maxMillis bounds the lengths of time in Corral's own options. It is a century,
// which leaves room to add them up.
const maxMillis = 100 * 365 * 24 * 60 * 60 * 1000

// parseMillis reads an option's length of time, given in units of so many
// milliseconds.
func parseMillis(option string, arg []byte, unit, least int64) (int64, error) {
	n, err := parseInt(arg)
	if err != nil || n < least || n > maxMillis/unit {
		return 0, errorf("ERR %s must be an integer from %d to %d", option, least, maxMillis/unit)
	}
	return n * unit, nil
}
