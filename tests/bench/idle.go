package main

import (
	"time"

	"github.com/corral-cache/corral/tests/internal/proc"
)

// idleWindow spans many of a server's periodic jobs.
const idleWindow = 2 * time.Second

func (b *bench) idle() error {
	t := b.newTable("Idle", "An empty server with no clients. The ratio is Corral's figure over the better peer's.")
	for _, row := range []struct {
		name    string
		format  string
		rounds  int
		measure func(*proc.Server) (float64, error)
	}{
		{"Start-up to first PONG", "%.1f ms", b.rounds, startUpMilliseconds},
		{"Idle resident memory", "%.1f MB", 1, idleMegabytes},
		{"Idle share of a core", "%.3f%%", 1, idlePercent},
	} {
		if !b.rows.MatchString(row.name) {
			continue
		}
		figures := samples{}
		for range row.rounds {
			if err := b.sampleFreshServers(row.measure, figures); err != nil {
				return err
			}
		}
		t.costRow(row.name, figures, row.format)
	}
	return nil
}

func (b *bench) sampleFreshServers(measure func(*proc.Server) (float64, error), figures samples) error {
	return b.withServers(b.programs, func(servers []*proc.Server) error {
		for _, s := range servers {
			figure, err := measure(s)
			if err != nil {
				return err
			}
			figures.add(s.Name, figure)
		}
		return nil
	})
}

func startUpMilliseconds(s *proc.Server) (float64, error) {
	return s.StartUp.Seconds() * 1e3, nil
}

func idleMegabytes(s *proc.Server) (float64, error) {
	time.Sleep(settleTime)
	rss, err := s.RSS()
	return float64(rss) / (1 << 20), err
}

func idlePercent(s *proc.Server) (float64, error) {
	cpu, err := cpuDuring(s, func() error {
		time.Sleep(idleWindow)
		return nil
	})
	return 100 * cpu.Seconds() / idleWindow.Seconds(), err
}
