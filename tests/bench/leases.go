package main

import (
	"fmt"
	"slices"

	"github.com/corral-cache/corral/tests/internal/proc"
)

// leases compares a LEASE.GET that hits with GET, in turns on one server.
func (b *bench) leases() error {
	programs := slices.DeleteFunc(slices.Clone(b.programs), func(p proc.Program) bool { return p.Name != corral })
	t := b.newTable("LEASE.GET beside GET",
		"Hits on 1M cache entries with 64 B values, on Corral alone. The ratio is LEASE.GET's rate over GET's.")
	t.servers = []string{"LEASE.GET", "GET"}
	return b.withServers(programs, func(servers []*proc.Server) error {
		if err := cached.loadInto(servers); err != nil {
			return err
		}
		for _, server := range servers {
			for _, depth := range []int{64, 16, 1} {
				var contenders []contender
				for _, command := range t.servers {
					w := workload{data: cached, request: template(command + " <key>"), want: cached.values(1), depth: depth}
					contenders = append(contenders, contender{command, server, replayed(w)})
				}
				s := speed{samples{}, samples{}, samples{}}
				if err := b.takeTurns(contenders, s); err != nil {
					return err
				}
				t.row(fmt.Sprint("Depth ", depth), s.cell, formatRatio(medianRatio(s.cost["GET"], s.cost["LEASE.GET"]), true))
			}
		}
		return nil
	})
}
