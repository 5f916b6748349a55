package drill

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// KeyRoot and a colon start every key of a drill.
	KeyRoot = "corral-drill"
	// patience is how long a server may take over one reply.
	patience = 20 * time.Second
)

// A target is the server that is drilled, and what it supports.
type target struct {
	remote *redis.Options // nil if each trial starts its own instance
	prefix string

	hasLeases  bool
	hasHotKeys bool
	hasRules   bool
	rules      rules
}

// findTarget asks the server at addr what it supports, by commands that change
// nothing.
func findTarget(ctx context.Context, addr string) (*target, error) {
	t := &target{prefix: KeyRoot + ":" + strings.ToLower(rand.Text()[:10])}
	if addr == "" {
		t.hasLeases, t.hasHotKeys, t.hasRules, t.rules = true, true, true, drillRules()
		return t, nil
	}
	var err error
	if t.remote, err = parseAddr(addr); err != nil {
		return nil, fmt.Errorf("the address must be host:port, or a redis://, rediss:// or unix:// URL: %w", err)
	}
	client, err := connect(ctx, *t.remote)
	if err != nil {
		return nil, err
	}
	defer client.Close()

	leases := client.Do(ctx, "LEASE.INFO", t.prefix)
	hotKeys := client.Do(ctx, "HOTKEY.LIST", 1)
	settings := client.ConfigGet(ctx, "protect")
	for _, probe := range []redis.Cmder{leases, hotKeys, settings} {
		if _, refused := errors.AsType[redis.Error](probe.Err()); probe.Err() != nil && !refused {
			return nil, fmt.Errorf("asking %s what it supports: %w", t, probe.Err())
		}
	}
	t.hasLeases, t.hasHotKeys = leases.Err() == nil, hotKeys.Err() == nil
	setting, hasRules := settings.Val()["protect"]
	t.hasRules, t.rules = hasRules, parseRules(setting)
	return t, nil
}

func parseAddr(addr string) (*redis.Options, error) {
	if strings.Contains(addr, "://") {
		return redis.ParseURL(addr)
	}
	_, _, err := net.SplitHostPort(addr)
	return &redis.Options{Addr: addr}, err
}

// connect returns a client with one connection open.
func connect(ctx context.Context, options redis.Options) (*redis.Client, error) {
	// Package fetch parks only half of a pool. The second connection is not dialed
	// unless a process has two requests under way.
	options.PoolSize = 2
	options.ReadTimeout, options.WriteTimeout, options.PoolTimeout = patience, patience, patience
	options.MaxRetries, options.DialerRetries = -1, 1   // A retry would pass for latency.
	options.Protocol, options.DisableIdentity = 2, true // Every server speaks this much.
	client := redis.NewClient(&options)
	if err := client.Ping(ctx).Err(); err != nil {
		client.Close()
		return nil, fmt.Errorf("connecting to %s: %w", options.Addr, err)
	}
	return client, nil
}

func (t *target) isOwn() bool { return t.remote == nil }

func (t *target) String() string {
	if t.isOwn() {
		return "in-process"
	}
	return t.remote.Addr
}

// keyPrefix starts the keys of one trial.
func (t *target) keyPrefix(sc *scenario, st strategy) string {
	group := "plain"
	if st.guarded {
		group = guardedGroup
	}
	return strings.Join([]string{t.prefix, group, sc.name, st.name, ""}, ":")
}

// obstacle says why a strategy cannot be tried, or nothing if it can.
func (t *target) obstacle(sc *scenario, st strategy) string {
	rule := t.ruleFor(sc, st)
	switch {
	case st.needsLeases && !t.hasLeases:
		return "the server refuses the LEASE commands"
	case st.needsRule && !t.hasRules:
		return "the server shows no protect setting"
	case st.needsRule && rule == "":
		return "no protect rule matches the drill's keys"
	case !st.guarded && rule != "":
		return fmt.Sprintf("the rule %q would protect its keys", rule)
	}
	return ""
}

func (t *target) ruleFor(sc *scenario, st strategy) string {
	return t.rules.match(t.keyPrefix(sc, st) + "0")
}

// notes tells what a reader must know of the server to judge a scenario's figures.
func (t *target) notes(sc *scenario) (notes []string) {
	if rule := t.ruleFor(sc, strategy{guarded: true}); rule != "" {
		notes = append(notes, "rule: "+rule)
	} else if t.hasRules {
		notes = append(notes, fmt.Sprintf("to add rules for the drill's keys: CONFIG SET protect %q", t.rules.adding(drillRules())))
	}
	if sc.listsHotKeys && !t.hasHotKeys {
		notes = append(notes, "the server refuses HOTKEY.LIST, so finding the key is not timed")
	}
	return notes
}
