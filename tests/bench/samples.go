package main

import "slices"

// samples holds one quantity by server name, with a value for each round.
type samples map[string][]float64

func (s samples) add(server string, value float64) { s[server] = append(s[server], value) }

// overBestPeer returns the median, over rounds, of Corral's cost divided by
// that of the peer with the lowest median. Choosing the peer anew each round
// would credit the peers with every lucky turn of either.
func (s samples) overBestPeer() (ratio float64, ok bool) {
	var best []float64
	for server, costs := range s {
		if server != corral && (best == nil || median(costs) < median(best)) {
			best = costs
		}
	}
	if best == nil || s[corral] == nil {
		return 0, false
	}
	return medianRatio(s[corral], best), true
}

// medianRatio divides the values of the same round.
func medianRatio(dividends, divisors []float64) float64 {
	ratios := make([]float64, len(dividends))
	for round, dividend := range dividends {
		ratios[round] = dividend / divisors[round]
	}
	return median(ratios)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
