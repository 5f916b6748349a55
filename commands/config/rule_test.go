package config_test

import (
	"strings"
	"testing"

	"github.com/corral-cache/corral/commands/config"
)

func TestRulesAreRead(t *testing.T) {
	s := config.Default()
	if err := s.Set("protect", " a:* ;;\r\n b:*\tGrace=30S spread=12.5% wait=0 lease=1m max-loads=20;"); err != nil {
		t.Fatal(err)
	}
	if len(s.Protect) != 2 {
		t.Fatalf("got %d rules", len(s.Protect))
	}
	const ttl = 80_000
	if r := s.Protect[0]; string(r.Pattern) != "a:*" || r.Grace.Of(ttl) != 16_000 || r.Spread != nil ||
		r.Wait != 500 || r.Lease != 10_000 || r.MaxLoads != 0 {
		t.Errorf("with defaults: %+v", r)
	}
	if r := s.Protect[1]; string(r.Pattern) != "b:*" || r.Grace.Of(ttl) != 30_000 || r.Spread.Of(ttl) != 10_000 ||
		r.Wait != 0 || r.Lease != 60_000 || r.MaxLoads != 20 {
		t.Errorf("with options: %+v", r)
	}
}

func TestWrongRuleIsNamedAndChangesNothing(t *testing.T) {
	for rule, cause := range map[string]string{
		"grace=5s":              "must start with a key pattern",
		"a*,grace=5s":           "must start with a key pattern",
		"*;a*":                  "would never apply",
		"a* b*":                 `unknown option "b*"`,
		"a* filter=ids":         `unknown option "filter=ids"`,
		"a* grace":              "grace must be",
		"a* grace=30":           "grace must be",
		"a* grace=-1s":          "grace must be",
		"a* grace=NaN%":         "grace must be",
		"a* spread=100.1%":      "spread must be",
		"a* wait=10%":           "wait must be",
		"a* wait=1.5ms":         "wait must be",
		"a* lease=0s":           "lease must be",
		"a* max-loads=-1":       "max-loads must be",
		"a* wait=1s wait=2s":    "wait is given twice",
		"a* wait=1s;a* wait=2s": "same pattern",
	} {
		s := config.Default()
		if err := s.Set("protect", "good*;"+rule); err == nil || !strings.Contains(err.Error(), cause) || s.Protect != nil {
			t.Errorf("%q: got %v and %d rules, want an error with %q", rule, err, len(s.Protect), cause)
		}
	}
}
