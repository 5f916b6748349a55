package drill

import (
	"slices"
	"testing"
	"time"
)

func instants(millis ...int64) (all []time.Time) {
	for _, ms := range millis {
		all = append(all, time.UnixMilli(ms))
	}
	return all
}

func TestDeadlineFigures(t *testing.T) {
	trial := newTrial(avalanche(0.001), strategies[0], &target{}, nil)
	trial.began = time.UnixMilli(0)
	// The crowd straddles the start of a second, and the last deadline is late.
	recordDeadlines(trial, instants(2100, 1900, 900, 1950, 3500), instants(0, 0, 0, 0, 400), 3*time.Second)

	if got := trial.outcome.Figures[figureBusiestSecond]; got != 3 {
		t.Errorf("the busiest second has %v deadlines, want 3", got)
	}
	if got := trial.outcome.Figures[figurePastTTL]; got != 1 {
		t.Errorf("%v deadlines are late, want 1", got)
	}
	if got, want := trial.outcome.PerSecond, []int{1, 2, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("by the second: got %v, want %v", got, want)
	}
}

func TestPercentile(t *testing.T) {
	sorted := []time.Duration{1, 2, 3, 4}
	for percent, want := range map[int]time.Duration{1: 1, 50: 2, 51: 3, 99: 4, 100: 4} {
		if got := percentile(sorted, percent); got != want {
			t.Errorf("percentile %d: got %v, want %v", percent, got, want)
		}
	}
}
