package drill

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

// A bound limits one figure of one strategy.
type bound struct {
	strategy, figure string
	least, most      float64
}

func exactly(strategy, figure string, n float64) bound { return bound{strategy, figure, n, n} }
func atMost(strategy, figure string, n float64) bound  { return bound{strategy, figure, 0, n} }
func atLeast(strategy, figure string, n float64) bound {
	return bound{strategy, figure, n, math.Inf(1)}
}

func TestScenarios(t *testing.T) {
	tests := []struct {
		name   string
		scale  float64
		bounds [][]bound // for each staging
	}{
		{"stampede", 0.05, [][]bound{
			{
				exactly("naive", figureReads, 50), atLeast("naive", figureLoads, 2), exactly("lock", figureLoads, 1),
				exactly("protect", figureLoads, 1), exactly("leases", figureLoads, 1),
			},
			{
				exactly("naive", figureReads, 10), atLeast("naive", figureLoads, 2), exactly("lock", figureLoads, 1),
				exactly("protect", figureLoads, 1), exactly("leases", figureLoads, 1),
			},
		}},
		{"stale-set", 0.15, [][]bound{{
			atLeast("naive", figureOldReads, 1), atLeast("leases", figureReads, 1), exactly("leases", figureOldReads, 0),
		}}},
		{"penetration", 0.02, [][]bound{{
			exactly("naive", figureLoads, 200), exactly("leases", figureLoads, 4), exactly("leases", figureReads, 200),
		}}},
		{"avalanche", 0.05, [][]bound{{
			exactly("naive", figurePastTTL, 0), exactly("protect", figurePastTTL, 0), exactly("leases", figurePastTTL, 0),
		}}},
		{"cold-start", 0.02, [][]bound{{
			exactly("leases", figureLoads, 1000), atMost("leases", figurePeakLoads, 20), exactly("leases", figureServed, 100),
		}}},
		{"hot-key", 0.1, [][]bound{{
			exactly("naive", figureLoads, 0), exactly("naive", figureOldReads, 0), exactly("leases", figureOldReads, 0),
		}}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			results := run(t, test.name, Options{Scale: test.scale})
			if len(results) != len(test.bounds) {
				t.Fatalf("got %d results, want %d", len(results), len(test.bounds))
			}
			for i, result := range results {
				if len(result.Outcomes) != len(strategies) {
					t.Errorf("not every strategy was tried:\n%v", result)
				}
				for _, b := range test.bounds[i] {
					check(t, result, b)
				}
			}
		})
	}
}

func TestRulesDecideWhatIsTried(t *testing.T) {
	tests := []struct {
		name    string
		rules   rules
		skipped string
		note    string
	}{
		{"none for the drill", rules{"product:*"}, "protect", `CONFIG SET protect "product:*; ` + drillRules().String()},
		{"some of the drill's", drillRules()[:1], "protect", fmt.Sprintf("CONFIG SET protect %q", drillRules())},
		{"the drill's", drillRules(), "", "rule: corral-drill:*:guarded:*"},
		{"one for every key", rules{"*"}, "naive lock", "rule: *"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			client := serve(t, test.rules)
			result := run(t, "penetration", Options{Addr: client.Options().Addr, Scale: 0.001})[0]
			var skipped []string
			for _, skip := range result.Skipped {
				skipped = append(skipped, skip.Strategy)
			}
			if strings.Join(skipped, " ") != test.skipped || !strings.Contains(strings.Join(result.Notes, "\n"), test.note) {
				t.Errorf("want %q skipped and the note %q, got:\n%v", test.skipped, test.note, result)
			}
		})
	}
}

func TestOnlyOthersKeysRemain(t *testing.T) {
	client := serve(t, drillRules())
	if err := client.Set(t.Context(), "theirs", "kept", 0).Err(); err != nil {
		t.Fatal(err)
	}
	run(t, "cold-start", Options{Addr: "redis://" + client.Options().Addr, Scale: 0.01})
	if keys, err := client.Keys(t.Context(), "*").Result(); err != nil || len(keys) != 1 || keys[0] != "theirs" {
		t.Errorf("left %q, %v", keys, err)
	}
}

func TestCancellationCleansUp(t *testing.T) {
	for _, st := range strategies {
		t.Run(st.name, func(t *testing.T) {
			client := serve(t, drillRules())
			target, err := findTarget(t.Context(), client.Options().Addr)
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			sc := coldStart(0.1)
			trial := newTrial(sc, st, target, newProgress(nil))
			trial.origin.loadTime = func() (none time.Duration) {
				if len(trial.reads.all()) > sc.keys/10 {
					cancel()
				}
				return none
			}
			if err := trial.run(ctx); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want a cancellation", err)
			}
			if left, err := client.DBSize(t.Context()).Result(); left != 0 || err != nil {
				t.Errorf("left %d keys, %v", left, err)
			}
		})
	}
}

func run(t *testing.T, name string, options Options) (results []Result) {
	t.Helper()
	for result, err := range Run(t.Context(), name, options) {
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, result)
	}
	return results
}

func check(t *testing.T, result Result, b bound) {
	t.Helper()
	for _, outcome := range result.Outcomes {
		if got, measured := outcome.Figures[b.figure]; outcome.Strategy == b.strategy && measured && b.least <= got && got <= b.most {
			return
		}
	}
	t.Errorf("want %s of %s from %v to %v:\n%v", b.figure, b.strategy, b.least, b.most, result)
}

// serve starts a server that is not the drill's own.
func serve(t *testing.T, protect rules) *redis.Client {
	t.Helper()
	instance, addr, err := startInstance(protect)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { instance.Close() })
	client, err := connect(t.Context(), redis.Options{Addr: addr})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}
