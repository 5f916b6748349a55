package drill

import (
	"fmt"
	"slices"
	"strings"

	"github.com/corral-cache/corral/commands/glob"
)

// guardedGroup follows the random part of the keys that rules are meant for, so
// that one glob matches them in every run and leaves the other strategies' alone.
const guardedGroup = "guarded"

// rules are protect rules, each a glob and its options.
type rules []string

func drillRules() (all rules) {
	guarded := KeyRoot + ":*:" + guardedGroup
	for _, sc := range scenarios(1) {
		if sc.ruleOptions != "" {
			all = append(all, fmt.Sprintf("%s:%s:* grace=%v %s", guarded, sc.name, grace, sc.ruleOptions))
		}
	}
	return append(all, fmt.Sprintf("%s:* grace=%v", guarded, grace))
}

func parseRules(setting string) (all rules) {
	for rule := range strings.SplitSeq(setting, ";") {
		if rule = strings.TrimSpace(rule); rule != "" {
			all = append(all, rule)
		}
	}
	return all
}

// String returns the rules as the protect setting takes them.
func (r rules) String() string { return strings.Join(r, "; ") }

// match returns the rule that applies to a key, if any does.
func (r rules) match(key string) string {
	for _, rule := range r {
		if glob.Match([]byte(globOf(rule)), []byte(key)) {
			return rule
		}
	}
	return ""
}

// adding puts more rules last, but for those whose glob is taken, which the
// server would refuse.
func (r rules) adding(more rules) rules {
	all := slices.Clone(r)
	for _, rule := range more {
		if !slices.ContainsFunc(r, func(other string) bool { return globOf(other) == globOf(rule) }) {
			all = append(all, rule)
		}
	}
	return all
}

func globOf(rule string) string { return strings.Fields(rule)[0] }
