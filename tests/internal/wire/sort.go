package wire

import (
	"slices"
	"strings"
)

// Sorted returns v with its unspecified orders made canonical, at any depth:
// maps are sorted by key, and so are sets and arrays that hold only scalars. An
// array that holds an aggregate, like SCAN's cursor and keys, is taken for a
// record and keeps its order.
func (v Value) Sorted() Value {
	if !v.Kind.IsAggregate() {
		return v
	}
	elems := make([]Value, len(v.Elems))
	flat := true
	for i, elem := range v.Elems {
		elems[i] = elem.Sorted()
		flat = flat && !elem.Kind.IsAggregate()
	}
	switch {
	case v.Kind == Map:
		pairs := slices.Collect(slices.Chunk(elems, 2))
		slices.SortFunc(pairs, func(a, b []Value) int { return compare(a[0], b[0]) })
		elems = slices.Concat(pairs...)
	case v.Kind == Set || flat:
		slices.SortFunc(elems, compare)
	}
	return Value{Kind: v.Kind, Elems: elems}
}

func compare(a, b Value) int {
	return strings.Compare(a.element(), b.element())
}
