package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/corral-cache/corral/tests/internal/proc"
)

// corral names the program that ratios are about. All others are peers.
const corral = "Corral"

func findProgram(name, prebuiltCorral, buildDir string) (proc.Program, error) {
	switch name {
	case "corral":
		if prebuiltCorral != "" {
			return proc.Find(corral, prebuiltCorral)
		}
		return proc.BuildCorral(buildDir)
	case "redis":
		return proc.Redis()
	case "valkey":
		return proc.Valkey()
	}
	return proc.Program{}, fmt.Errorf("unknown server %q: choose from corral, redis, valkey", name)
}

// withServers runs measure on a fresh, pinned process of each program, so that
// no row depends on the rows before it.
func (b *bench) withServers(programs []proc.Program, measure func([]*proc.Server) error) (err error) {
	var servers []*proc.Server
	defer func() {
		for _, s := range servers {
			err = errors.Join(err, s.Stop())
		}
	}()
	for _, p := range programs {
		s, err := proc.Start(p, proc.Options{CPUs: b.serverCPUs})
		if err != nil {
			return err
		}
		servers = append(servers, s)
	}
	return measure(servers)
}

// cpuDuring returns the CPU time that s spends while work runs.
func cpuDuring(s *proc.Server, work func() error) (time.Duration, error) {
	before, err := s.CPU()
	if err != nil {
		return 0, err
	}
	if err := work(); err != nil {
		return 0, err
	}
	// A running thread's clock lags by up to a tick, so let the server go idle.
	time.Sleep(time.Millisecond)
	after, err := s.CPU()
	return after - before, err
}
