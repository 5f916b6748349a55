package cluster

import (
	"cmp"
	"maps"
	"slices"
)

// A Ranking is an order of the most-read keys.
type Ranking uint8

const (
	// ByRate has the keys that are being read now, or have copies.
	ByRate Ranking = iota
	// ByCount has the keys that have been fetched as strings, which are those that
	// a cache can be warmed with.
	ByCount
)

// A Reading is how much a key is read.
type Reading struct {
	Name string
	// Rate is reads a second, as of the last window.
	Rate int64
	// Count is all its reads, halved each hour.
	Count  int64
	Copies int

	id uint64
}

// Readings returns a database's keys, the most read first.
func (h *HotKeys) Readings(db int, by Ranking) []Reading {
	readings, unlisted := h.detector.tracked(db, by), maps.Clone(h.keys())
	for i := range readings {
		r := &readings[i]
		r.Copies = unlisted[r.id].inUse()
		delete(unlisted, r.id)
	}
	for _, k := range unlisted {
		if by == ByRate && k.db == db && k.inUse() > 0 {
			readings = append(readings, Reading{Name: k.name, Copies: k.inUse()})
		}
	}
	slices.SortFunc(readings, func(a, b Reading) int {
		if by == ByRate && a.Rate != b.Rate {
			return cmp.Compare(b.Rate, a.Rate)
		}
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name))
	})
	return readings
}
