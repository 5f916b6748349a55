// Package drill stages the failures by which a cache takes its database down,
// and measures how each way of using the cache fares in them.
//
// A scenario is a failure and a strategy is an application's code for reading
// through the cache. A trial plays one scenario with one strategy, against a
// real server and a simulated origin.
package drill

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"
)

// Options adjust a drill. The zero value of each field is a default.
type Options struct {
	// Addr is the server to drill, as host:port or a URL. Without it, each trial
	// starts an instance of its own.
	Addr string
	// Progress is told what is happening while it happens.
	Progress io.Writer
	// Scale multiplies the scenarios' sizes, rates and durations.
	Scale float64
}

// Run plays the scenario with this name, or all if it is empty, and yields each
// result when it is ready. An error ends the sequence. However it ends, the keys
// that were written have been deleted, or the error says why not.
func Run(ctx context.Context, name string, options Options) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		chosen, err := choose(name, scale(cmp.Or(options.Scale, 1)))
		if err != nil {
			yield(Result{}, err)
			return
		}
		target, err := findTarget(ctx, options.Addr)
		if err != nil {
			yield(Result{}, err)
			return
		}
		progress := newProgress(options.Progress)
		for _, sc := range chosen {
			result, err := compare(ctx, sc, target, progress)
			if !yield(result, err) || err != nil {
				return
			}
		}
	}
}

func choose(name string, s scale) ([]*scenario, error) {
	chosen := slices.DeleteFunc(scenarios(s), func(sc *scenario) bool { return name != "" && sc.name != name })
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no scenario is called %q: choose from %s", name, strings.Join(Names(), ", "))
	}
	return chosen, nil
}

// compare plays a scenario with each strategy that the target allows.
func compare(ctx context.Context, sc *scenario, target *target, progress *progress) (Result, error) {
	result := Result{
		Scenario: sc.name, Story: sc.story, Server: target.String(), Charted: sc.charted,
		Notes: target.notes(sc), figureOrder: slices.Concat(commonFigures, sc.figures),
	}
	var trials []*trial
	for _, st := range strategies {
		if reason := target.obstacle(sc, st); reason != "" {
			result.Skipped = append(result.Skipped, Skip{Strategy: st.name, Reason: reason})
		} else {
			trials = append(trials, newTrial(sc, st, target, progress))
		}
	}
	var err error
	if sc.stagger > 0 && target.isOwn() {
		err = runStaggered(ctx, trials, sc.stagger)
	} else {
		err = runInTurn(ctx, trials)
	}
	if err != nil {
		return Result{}, err
	}
	for _, t := range trials {
		result.Outcomes = append(result.Outcomes, t.outcome)
	}
	return result, nil
}

func runInTurn(ctx context.Context, trials []*trial) error {
	for _, t := range trials {
		if err := t.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func runStaggered(ctx context.Context, trials []*trial, stagger time.Duration) error {
	c := newCrew(ctx)
	for i, t := range trials {
		c.start(func(ctx context.Context) error {
			if err := sleep(ctx, time.Duration(i)*stagger); err != nil {
				return err
			}
			return t.run(ctx)
		})
	}
	return c.wait()
}
