package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/corral-cache/corral/lease"
)

// A Rule protects the keys that match a glob, for applications that only use
// GET and SET. Lengths of time are in milliseconds.
type Rule struct {
	Pattern []byte
	Grace   Share
	// Spread is nil to follow the setting of that name.
	Spread   *Share
	Wait     int64
	Lease    int64
	MaxLoads int // 0 for no limit

	text string
}

// DefaultRule returns a rule with no pattern and no options given.
func DefaultRule() Rule {
	return Rule{Grace: Share{percent: 20}, Wait: 500, Lease: lease.DefaultLength}
}

// parseRules reads rules that are joined by semicolons.
func parseRules(text string) (rules []Rule, err error) {
	for part := range strings.SplitSeq(text, ";") {
		words := strings.Fields(part)
		if len(words) == 0 {
			continue
		}
		rule, err := parseRule(words)
		if err == nil && slices.ContainsFunc(rules, func(r Rule) bool { return string(r.Pattern) == words[0] || string(r.Pattern) == "*" }) {
			err = errors.New("an earlier rule has the same pattern or *, so this one would never apply")
		}
		if err != nil {
			return nil, fmt.Errorf("rule %q: %w", strings.Join(words, " "), err)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func formatRules(rules []Rule) string {
	texts := make([]string, len(rules))
	for i, rule := range rules {
		texts[i] = rule.text
	}
	return strings.Join(texts, "; ")
}

// ruleOptions sets each option of a rule from its text.
var ruleOptions = map[string]func(r *Rule, value string) (err error){
	"grace": func(r *Rule, value string) (err error) {
		r.Grace, err = parseShare(value, maxGracePercent)
		return err
	},
	"spread": func(r *Rule, value string) error {
		spread, err := parseSpread(value)
		r.Spread = &spread
		return err
	},
	"wait": func(r *Rule, value string) (err error) {
		r.Wait, err = parseDuration(value, 0)
		return err
	},
	"lease": func(r *Rule, value string) (err error) {
		r.Lease, err = parseDuration(value, time.Millisecond)
		return err
	},
	"max-loads": func(r *Rule, value string) (err error) {
		if r.MaxLoads, err = strconv.Atoi(value); err != nil || r.MaxLoads < 0 {
			return errors.New("must be a whole number, or 0 for no limit")
		}
		return nil
	},
}

func parseRule(words []string) (Rule, error) {
	rule := DefaultRule()
	rule.Pattern, rule.text = []byte(words[0]), strings.Join(words, " ")
	var given []string
	for i, word := range words {
		name, value, hasValue := strings.Cut(word, "=")
		name = strings.ToLower(name)
		set := ruleOptions[name]
		switch {
		case i == 0 && hasValue && ruleOptions[lastWord(name)] != nil:
			return rule, errors.New(`it must start with a key pattern, then a blank; write \= for a key that has =`)
		case i == 0:
			continue
		case set == nil:
			return rule, fmt.Errorf("unknown option %q: the options are grace, spread, wait, lease and max-loads", word)
		case slices.Contains(given, name):
			return rule, fmt.Errorf("%s is given twice", name)
		}
		if err := set(&rule, value); err != nil {
			return rule, fmt.Errorf("%s %w", name, err)
		}
		given = append(given, name)
	}
	return rule, nil
}

// lastWord returns what follows the last comma, which people put between options.
func lastWord(s string) string { return s[strings.LastIndexByte(s, ',')+1:] }
