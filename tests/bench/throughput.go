package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/corral-cache/corral/tests/internal/proc"
)

const connections = 50

type (
	// A driver prepares a workload once for all the servers of a row.
	driver func(workload) connector

	// A connector aims a prepared workload at one server.
	connector func(*proc.Server) (generator, error)

	// A generator puts load on one server, for about the given time.
	generator interface {
		run(time.Duration) (burst, error)
		close()
	}

	// A contender is a workload on a server, under the name of its column.
	contender struct {
		name    string
		server  *proc.Server
		connect connector
	}

	// A burst is what a generator achieved in one turn.
	burst struct {
		requests int
		elapsed  time.Duration
	}
)

// A speed is one workload's result.
type speed struct {
	rate samples // requests per second
	cost samples // nanoseconds of server CPU per request
	busy samples // server CPU time over elapsed time
}

func (b *bench) throughput(title string, workloads []workload, drive driver) error {
	t := b.newTable(title, fmt.Sprintf(
		"%d connections and, unless a row says otherwise, %s keys of 16 B with %d B values. Each cell has operations\n"+
			"per second, server CPU per operation and how busy the server was: well under 100%%, something else set the pace.\n"+
			"The ratio is Corral's operations per second of server CPU over the better peer's.",
		connections, formatCount(float64(standard.keys)), standard.valueSize))
	for _, w := range workloads {
		programs := slices.DeleteFunc(slices.Clone(b.programs), func(p proc.Program) bool {
			return w.corralOnly && p.Name != corral
		})
		if len(programs) == 0 || !b.rows.MatchString(w.String()) {
			continue
		}
		s := speed{samples{}, samples{}, samples{}}
		err := b.withServers(programs, func(servers []*proc.Server) error {
			if err := w.data.loadInto(servers); err != nil {
				return err
			}
			contenders, connect := make([]contender, len(servers)), drive(w)
			for i, server := range servers {
				contenders[i] = contender{server.Name, server, connect}
			}
			return b.takeTurns(contenders, s)
		})
		if err != nil {
			return fmt.Errorf("%v: %w", w, err)
		}
		ratio, ok := s.cost.overBestPeer()
		t.row(w.String(), s.cell, formatRatio(1/ratio, ok))
	}
	return nil
}

// takeTurns measures the contenders in interleaved rounds and records them in s.
func (b *bench) takeTurns(contenders []contender, s speed) error {
	generators := make([]generator, len(contenders))
	for i, c := range contenders {
		g, err := c.connect(c.server)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		defer g.close()
		generators[i] = g
		// An unmeasured turn grows buffers and lets a pending rehash finish.
		if _, err := g.run(b.duration); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	// Garbage from loading must not be collected on the generator's CPU mid-turn.
	runtime.GC()

	for round := range b.rounds {
		for turn := range contenders {
			i := (round + turn) % len(contenders) // so that none is always first
			if err := s.measureTurn(contenders[i], generators[i], b.duration); err != nil {
				return fmt.Errorf("%s: %w", contenders[i].name, err)
			}
		}
	}
	return nil
}

func (s speed) measureTurn(c contender, g generator, d time.Duration) error {
	var done burst
	cpu, err := cpuDuring(c.server, func() (err error) {
		done, err = g.run(d)
		return err
	})
	if err != nil {
		return err
	}
	s.rate.add(c.name, float64(done.requests)/done.elapsed.Seconds())
	s.cost.add(c.name, float64(cpu)/float64(done.requests))
	s.busy.add(c.name, cpu.Seconds()/done.elapsed.Seconds())
	return nil
}

func (s speed) cell(server string) string {
	if len(s.rate[server]) == 0 {
		return dash
	}
	return fmt.Sprintf("%s/s, %s, %.0f%%", formatCount(median(s.rate[server])),
		formatNanoseconds(median(s.cost[server])), 100*median(s.busy[server]))
}
