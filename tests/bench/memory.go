package main

import (
	"fmt"
	"time"

	"github.com/corral-cache/corral/tests/internal/proc"
)

// settleTime lets a server hand back what it needed only while loading.
const settleTime = 2 * time.Second

var shapes = []struct {
	name string
	data dataset
}{
	{"3M keys, 32 B values, TTL", dataset{keys: 3_000_000, valueSize: 32, fill: setEx}},
	{"1M keys, 64 B values", standard},
	{"200k keys, 1 KB values", stringsOf(200_000, 1<<10)},
}

func (b *bench) memory() error {
	t := b.newTable("Memory",
		"A fresh process's whole resident memory per 16 B key. The ratio is Corral's over the better peer's.")
	for _, shape := range shapes {
		if !b.rows.MatchString(shape.name) {
			continue
		}
		perKey := samples{}
		err := b.withServers(b.programs, func(servers []*proc.Server) error {
			return measureBytesPerKey(servers, shape.data, perKey)
		})
		if err != nil {
			return fmt.Errorf("%s: %w", shape.name, err)
		}
		t.costRow(shape.name, perKey, "%.1f B")
	}
	return nil
}

func measureBytesPerKey(servers []*proc.Server, d dataset, perKey samples) error {
	if err := d.loadInto(servers); err != nil {
		return err
	}
	// Reading every key proves that it is there. It also completes a peer's
	// incremental rehash, during which two tables are resident.
	if err := d.sendForEachKey(servers, get, d.values(1)); err != nil {
		return err
	}
	time.Sleep(settleTime)
	for _, s := range servers {
		rss, err := s.RSS()
		if err != nil {
			return err
		}
		perKey.add(s.Name, float64(rss)/float64(d.keys))
	}
	return nil
}
