package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/corral-cache/corral/tests/internal/proc"
	"github.com/corral-cache/corral/tests/internal/wire"
)

const (
	expiringKeys = 2_000_000
	expiryRounds = 3
	// loadingTime is allowed for writing the keys before their deadline.
	loadingTime = 8 * time.Second
	// countEvery is how many GETs go by between counts of the keys.
	countEvery = 100
)

func (b *bench) expiry() error {
	t := b.newTable("Mass expiry",
		"2M keys end in the same millisecond, while one client sends GET after GET. The ratio is Corral's over the better peer's.")
	reclaim, stall := samples{}, samples{}
	for range expiryRounds {
		for _, p := range b.programs {
			err := b.withServers([]proc.Program{p}, func(servers []*proc.Server) error {
				took, longest, err := measureExpiry(servers[0])
				reclaim.add(p.Name, took.Seconds())
				stall.add(p.Name, float64(longest)/float64(time.Millisecond))
				return err
			})
			if err != nil {
				return fmt.Errorf("%s: %w", p.Name, err)
			}
		}
	}
	t.costRow("Until all are reclaimed", reclaim, "%.2f s")
	t.costRow("Slowest GET meanwhile", stall, "%.2f ms")
	return nil
}

func measureExpiry(s *proc.Server) (took, longest time.Duration, err error) {
	deadline := time.Now().Add(loadingTime)
	d := dataset{keys: expiringKeys, valueSize: 32, fill: template(fmt.Sprint(set, " PXAT ", deadline.UnixMilli()))}
	if err := d.loadInto([]*proc.Server{s}); err != nil {
		return 0, 0, err
	}
	conn, err := wire.Dial(s.Addr, wire.RESP2)
	if err != nil {
		return 0, 0, err
	}
	defer conn.Close()
	if time.Until(deadline) <= 0 {
		return 0, 0, errors.New("the keys expired before all were written")
	}
	time.Sleep(time.Until(deadline))

	for i := 1; time.Since(deadline) < stallLimit; i++ {
		request := []string{"GET", "other"}
		if i%countEvery == 0 {
			request = []string{"DBSIZE"}
		}
		start := time.Now()
		reply, err := conn.Do(request...)
		if err != nil {
			return 0, 0, err
		}
		longest = max(longest, time.Since(start))
		if keys, isCount := reply.Int(); isCount && keys == 0 {
			return time.Since(deadline), longest, nil
		}
	}
	return 0, 0, fmt.Errorf("keys are left after %v", stallLimit)
}
