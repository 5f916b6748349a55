package drill

import (
	"context"
	"slices"
	"time"
)

// A scenario is one staging of a failure.
type scenario struct {
	name  string // shared by the stagings of one failure
	story string

	processes   int
	keys        int
	rowsMissing bool // the origin has none of the keys
	loadTime    func() time.Duration

	// ruleOptions are what this failure's cure adds to the protect rule.
	ruleOptions  string
	listsHotKeys bool
	// stagger lets trials that mostly wait overlap, starting so far apart, if
	// each has a server to itself.
	stagger time.Duration

	play    func(context.Context, *trial) error
	figures []string // those that play records
	charted string   // what is counted by the second, if anything
}

func scenarios(s scale) []*scenario {
	return []*scenario{
		expiringKey(s),
		coldKey(s),
		staleSet(s),
		penetration(s),
		avalanche(s),
		coldStart(s),
		hotKey(s),
	}
}

// Names returns the scenarios' names, in the order in which they are played.
func Names() (names []string) {
	for _, sc := range scenarios(1) {
		names = append(names, sc.name)
	}
	return slices.Compact(names)
}

type scale float64

func (s scale) count(n int) int { return max(int(float64(n)*float64(s)), 1) }

func (s scale) duration(d time.Duration) time.Duration {
	return time.Duration(s.count(int(d.Milliseconds()))) * time.Millisecond
}

func always(d time.Duration) func() time.Duration {
	return func() time.Duration { return d }
}
