package index

import "github.com/corral-cache/corral/store/internal/memory"

// split halves the segment at p.
func (x *Index) split(p Position) error {
	low := x.segmentAt(p)
	if low.depth() == maxDepth {
		return memory.ErrExhausted
	}
	high, err := newSegment(x.pool)
	if err != nil {
		return err
	}
	if low.depth() == x.depth {
		x.setDepth(x.depth + 1)
	}
	var scratch [splitLoad]memory.Ref
	refs := low.appendRefs(scratch[:0])
	low.reset(low.depth()+1, low.epoch)
	high.reset(low.depth(), low.epoch)
	x.assign(p&^low.width(), low)
	x.assign(p|high.width(), high)
	x.segments++
	x.placeAll(refs)
	return nil
}

// Shrink merges sparse segments. It does about budget records' worth of work,
// and reports how much it did and whether it has finished.
func (x *Index) Shrink(budget int) (work int, done bool) {
	if x.shrunk == 0 && (x.depth == 0 || x.count > x.segments*mergeLoad/4) {
		return 0, true
	}
	for work < budget {
		s := x.segmentAt(x.shrunk)
		work++
		if x.merge(x.shrunk) {
			work += segmentBuckets + int(s.count)
			continue // The result may merge again.
		}
		if x.shrunk = endOf(x.shrunk, s.width()); x.shrunk == End {
			x.shrunk = 0
			x.trimDirectory()
			return work, true
		}
	}
	return work, false
}

// merge joins the segment at p with its sibling, if both are sparse.
func (x *Index) merge(p Position) bool {
	s := x.segmentAt(p)
	if s.depth() == 0 {
		return false
	}
	sibling := x.segmentAt(p ^ s.width())
	if sibling.depth() != s.depth() || s.count+sibling.count > mergeLoad {
		return false
	}
	var scratch [mergeLoad]memory.Ref
	refs := sibling.appendRefs(s.appendRefs(scratch[:0]))
	s.reset(s.depth()-1, s.epoch)
	x.assign(p, s)
	x.pool.Put(sibling.span)
	x.segments--
	x.placeAll(refs)
	return true
}

// assign points the directory at s for the range of s's width around p.
func (x *Index) assign(p Position, s *segment) {
	entries := 1 << (x.depth - s.depth())
	first := int(p>>(positionBits-x.depth)) &^ (entries - 1)
	for i := range entries {
		x.directory[first+i] = s
		x.routes[first+i].set(s.route)
	}
}

// placeAll puts records back after their segment was reset.
func (x *Index) placeAll(refs []memory.Ref) {
	const ahead = 16 // cache misses kept in flight
	for i := -ahead; i < len(refs); i++ {
		if i+ahead < len(refs) {
			x.records.Prefetch(refs[i+ahead])
		}
		if i >= 0 {
			hash, due := x.records.Describe(refs[i])
			x.segmentAt(positionOf(hash)).place(hash, refs[i], due)
		}
	}
}

// setDepth resizes the directory. No segment may be deeper.
func (x *Index) setDepth(depth uint8) {
	directory, routes := make([]*segment, 1<<depth), make([]route, 1<<depth)
	for i := range directory {
		directory[i] = x.segmentAt(Position(i) << (positionBits - depth))
		routes[i] = directory[i].route
	}
	x.directory = directory
	x.setRoutes(routes, depth)
}

func (x *Index) trimDirectory() {
	var depth uint8
	for _, r := range x.routes {
		depth = max(depth, r.depth())
	}
	if depth < x.depth {
		x.setDepth(depth)
	}
}

// endOf returns the end of the aligned range of this width that holds p.
func endOf(p, width Position) Position { return (p | (width - 1)) + 1 }
