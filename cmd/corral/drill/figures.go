package drill

import (
	"math"
	"slices"
	"time"
)

// The figures of every scenario. A name is the key in JSON and, with spaces, the
// label in a table.
const (
	figureReads      = "reads"
	figureLoads      = "origin_loads"
	figurePeakLoads  = "peak_concurrent_loads"
	figureLatencyP50 = "latency_p50_ms"
	figureLatencyP99 = "latency_p99_ms"
	figureLatencyMax = "latency_max_ms"
	figureOldReads   = "old_reads"
)

var commonFigures = []string{
	figureReads, figureLoads, figurePeakLoads, figureLatencyP50, figureLatencyP99, figureLatencyMax, figureOldReads,
}

// chartLoads is the chart that a scenario gets by asking for it.
const chartLoads = "origin loads"

// measure records the common figures, once the play is over.
func (t *trial) measure() {
	loads := t.origin.history()
	t.recordCount(figureLoads, len(loads.starts))
	t.recordCount(figurePeakLoads, loads.peak)
	if t.scenario.charted == chartLoads {
		t.outcome.PerSecond = perSecond(t.began, loads.starts)
	}

	var latencies []time.Duration
	for _, r := range t.reads.all() {
		latencies = append(latencies, r.latency())
	}
	t.recordCount(figureReads, len(latencies))
	t.recordCount(figureOldReads, t.reads.count(isOld))
	if len(latencies) > 0 {
		slices.Sort(latencies)
		t.recordTime(figureLatencyP50, percentile(latencies, 50))
		t.recordTime(figureLatencyP99, percentile(latencies, 99))
		t.recordTime(figureLatencyMax, percentile(latencies, 100))
	}
}

func isOld(r read) bool { return r.old }

func (t *trial) recordCount(figure string, n int) { t.outcome.Figures[figure] = float64(n) }

func (t *trial) recordTime(figure string, d time.Duration) {
	t.recordFraction(figure, float64(d)/float64(time.Millisecond))
}

func (t *trial) recordFraction(figure string, x float64) {
	t.outcome.Figures[figure] = math.Round(x*100) / 100
}

// percentile is by nearest rank, so it is a value that was seen.
func percentile(sorted []time.Duration, percent int) time.Duration {
	return sorted[(len(sorted)*percent+99)/100-1]
}

// perSecond counts events by the second after start, up to the last event.
func perSecond(start time.Time, events []time.Time) (counts []int) {
	for _, event := range events {
		second := max(int(event.Sub(start)/time.Second), 0)
		for len(counts) <= second {
			counts = append(counts, 0)
		}
		counts[second]++
	}
	return counts
}

// busiestSecond slides its window, since fixed seconds could cut a crowd in two.
func busiestSecond(events []time.Time) (most int) {
	sorted := slices.SortedFunc(slices.Values(events), time.Time.Compare)
	first := 0
	for last, event := range sorted {
		for event.Sub(sorted[first]) >= time.Second {
			first++
		}
		most = max(most, last-first+1)
	}
	return most
}
