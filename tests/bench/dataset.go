package main

import (
	"fmt"
	"strconv"

	"github.com/corral-cache/corral/tests/internal/proc"
)

// A dataset is what a server holds before it is measured.
type dataset struct {
	keys      int
	valueSize int
	setup     template // sent once, if set
	fill      template // then sent for each key
}

func stringsOf(keys, valueSize int) dataset {
	return dataset{keys: keys, valueSize: valueSize, fill: set}
}

// values marks a reply that carries n of the dataset's values.
func (d dataset) values(n int) marker { return marker{"$" + strconv.Itoa(d.valueSize), n} }

func (d dataset) loadInto(servers []*proc.Server) error {
	if d.setup != "" {
		if err := (dataset{keys: 1}).sendForEachKey(servers, d.setup, marker{}); err != nil {
			return err
		}
	}
	return d.sendForEachKey(servers, d.fill, marker{})
}

// sendForEachKey sends request to each server once per key. It uses a single
// connection, so that client buffers do not count as the dataset's memory.
func (d dataset) sendForEachKey(servers []*proc.Server, request template, want marker) error {
	const depth = 256
	t := record(request, d.valueSize, shuffled(d.keys, 1), depth)
	for _, s := range servers {
		r, err := dialReplayer(s.Port, 1, t, want)
		if err != nil {
			return err
		}
		err = r.playOnce()
		r.close()
		if err != nil {
			return fmt.Errorf("%s: %s: %w", s.Name, request, err)
		}
	}
	return nil
}
