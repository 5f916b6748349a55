package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/corral-cache/corral/tests/internal/proc"
)

// guessedRate, in requests per second, sizes the warm-up turn.
const guessedRate = 200_000

// A benchmarkTool runs redis-benchmark once per turn. The tool takes a number
// of requests and no duration, so each turn is sized by the last one's rate.
type benchmarkTool struct {
	path     string
	server   *proc.Server
	workload workload
	rate     float64
}

// redisBenchmark is the [driver] that most published figures come from. It
// fails on an error reply, but does not notice a miss.
func redisBenchmark(w workload) connector {
	return func(s *proc.Server) (generator, error) {
		path, err := proc.Tool("redis-benchmark")
		return &benchmarkTool{path: path, server: s, workload: w, rate: guessedRate}, err
	}
}

func (t *benchmarkTool) close() {}

func (t *benchmarkTool) run(d time.Duration) (burst, error) {
	// Only whole pipelines are sent, so any other number would be miscounted.
	depth := t.workload.depth
	requests := max(int(t.rate*d.Seconds())/depth, connections) * depth

	cmd := exec.Command(t.path, t.args(requests)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return burst{}, fmt.Errorf("redis-benchmark: %w", err)
	}
	if t.rate, err = parseRate(out); err != nil {
		return burst{}, err
	}
	return burst{requests, time.Duration(float64(requests) / t.rate * float64(time.Second))}, nil
}

func (t *benchmarkTool) args(requests int) []string {
	w := t.workload
	args := []string{
		"--csv",
		"-h", "127.0.0.1",
		"-p", strconv.Itoa(t.server.Port),
		"-c", strconv.Itoa(connections),
		"-P", strconv.Itoa(w.depth),
		"-r", strconv.Itoa(w.data.keys),
		"-n", strconv.Itoa(requests),
	}
	for _, word := range w.request.words() {
		switch word {
		case keyWord:
			word = keyPrefix + "__rand_int__"
		case valueWord:
			word = string(valueOf(w.data.valueSize))
		}
		args = append(args, word)
	}
	return args
}

// parseRate reads requests per second from the tool's report.
func parseRate(report []byte) (float64, error) {
	records, err := csv.NewReader(bytes.NewReader(report)).ReadAll()
	if err != nil || len(records) != 2 || len(records[0]) < 2 || records[0][1] != "rps" {
		return 0, fmt.Errorf("redis-benchmark printed an unknown report: %q", report)
	}
	rate, err := strconv.ParseFloat(records[1][1], 64)
	if err != nil || math.IsInf(rate, 0) {
		return 0, fmt.Errorf("redis-benchmark printed a rate of %q: try a longer -duration", records[1][1])
	}
	return rate, nil
}
