package commands

import (
	"cmp"

	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/commands/glob"
	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/lease"
	"github.com/corral-cache/corral/store"
)

// A policy is the settings, with the protect rules made ready for use.
type policy struct {
	config.Settings
	rules []rule
	// unruled is for the keys that no rule matches. It has no pattern.
	unruled rule
}

type rule struct {
	config.Rule
	limit lease.Limit // nil if there is none
}

// configure puts settings into force. Calls must not overlap.
func (e *Engine) configure(settings config.Settings) {
	all := append([]config.Rule{config.DefaultRule()}, settings.Protect...)
	limits := make(map[string]int)
	for _, r := range all {
		limits[string(r.Pattern)] = r.MaxLoads
	}
	groups := e.gate.Configure(settings.MaxLoads, limits)

	rules := make([]rule, len(all))
	for i, r := range all {
		r.Spread = cmp.Or(r.Spread, &settings.Spread)
		rules[i].Rule = r
		if r.MaxLoads > 0 || settings.MaxLoads > 0 {
			rules[i].limit = groups[string(r.Pattern)]
		}
	}
	e.policy.Store(&policy{Settings: settings, unruled: rules[0], rules: rules[1:]})
}

// ruleFor returns the first rule that matches the key, or else p.unruled.
func (p *policy) ruleFor(key *store.Key) *rule {
	for i := range p.rules {
		if glob.Match(p.rules[i].Pattern, key.Name) {
			return &p.rules[i]
		}
	}
	return &p.unruled
}

// readThrough reads a string for GET or MGET, whose caller takes nil as its cue
// to load the key. Of the readers of a stale entry only one gets nil, and of
// those of a protected key that is cold, all but one wait.
func (c *Client) readThrough(key *store.Key, mayPark bool) ([]byte, error) {
	e := c.tx.Get(key)
	phase := e.Phase(c.tx.Now())
	if phase == expiry.Fresh {
		return e.As(store.String)
	}
	r := c.settings.ruleFor(key)
	if phase == expiry.Gone && r.Pattern == nil {
		return e.As(store.String)
	}
	answer, err := c.tx.Ask(key, e, &lease.Request{
		Reader: &c.loader, Plain: true, Immediate: !mayPark,
		Wait: r.Wait, Length: r.Lease, Limit: r.limit, MaxStale: expiry.Never,
	})
	if answer.Status == lease.Parked {
		return nil, c.park(key, answer.Millis)
	}
	return answer.Value, err
}

// protect applies the key's rule to a lifetime that has a relative TTL. If adopt
// is set, a rule makes an ordinary key a cache entry.
func (c *Client) protect(key *store.Key, life *expiry.Lifetime, adopt bool) {
	if !life.IsCacheEntry() && !adopt {
		return
	}
	r := c.settings.ruleFor(key)
	if !life.IsCacheEntry() {
		if r.Pattern == nil {
			return
		}
		life.TTL = life.Deadline - c.tx.Now()
		life.Grace = r.Grace.Of(life.TTL)
	}
	life.Spread = r.Spread.Of(life.TTL)
}
