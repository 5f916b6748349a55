package memory

import "slices"

// Compaction costs its owner a walk over every reference, so it waits until it
// can free one part in compactShare of the arena.
const compactShare = 8

// BeginCompaction marks sparse pages as draining, as many as the other pages
// of their class have room for, and reports whether any page is draining. If
// so, the owner passes every live reference to [Arena.Relocate]. Alloc does
// not use a draining page, and the page goes back to the pool when it empties.
func (a *Arena) BeginCompaction() bool {
	if a.held-a.allocated < a.held/compactShare {
		return a.draining > 0
	}
	var victims []int32
	gain := 0
	for i := range a.classes {
		for _, number := range a.sparsePages(&a.classes[i]) {
			victims = append(victims, number)
			gain += len(a.pages[number].span.Bytes)
		}
	}
	if gain >= a.held/compactShare/2 {
		for _, number := range victims {
			a.closePage(number)
			a.views[number].draining = true
			a.draining++
		}
	}
	return a.draining > 0
}

// sparsePages picks pages of c that are at least half as empty as its average
// open page, and whose blocks fit in the rest. The average itself would not do:
// among evenly thinned pages, one emptier page puts it above all the others.
func (a *Arena) sparsePages(c *class) []int32 {
	if len(c.open) < 2 {
		return nil
	}
	slots := 0
	for _, number := range c.open {
		slots += int(a.pages[number].slots)
	}
	var picked []int32
	spare := c.spare
	for _, number := range slices.Backward(c.open) {
		p := &a.pages[number]
		sparse := 2*int(p.slots-p.live)*slots >= c.spare*int(p.slots)
		if sparse && p.live > 0 && int(p.slots) <= spare {
			spare -= int(p.slots)
			picked = append(picked, number)
		}
	}
	return picked
}

// Relocate moves ref's block if its page is draining, and returns the block's
// reference. If memory is short, the block stays.
func (a *Arena) Relocate(ref Ref) Ref {
	view := a.views[ref.page()]
	if !view.draining {
		return ref
	}
	moved, err := a.Alloc(int(view.blockSize))
	if err != nil {
		return ref
	}
	copy(a.Block(moved), a.Block(ref))
	a.Free(ref)
	return moved
}
