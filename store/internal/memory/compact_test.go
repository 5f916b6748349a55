package memory

import (
	"math/rand/v2"
	"testing"
)

func TestCompactionEmptiesSparsePages(t *testing.T) {
	a := newCheckedArena(t)
	for i := range 30_000 {
		a.alloc(40 + i%3*50)
	}
	a.freeDownTo(6000, rand.New(rand.NewPCG(4, 4)))
	for walks := 0; a.BeginCompaction(); walks++ {
		if walks == 8 {
			t.Fatal("compaction does not settle")
		}
		before := a.held
		for i := range a.blocks {
			a.relocate(i)
		}
		if a.draining != 0 || a.held >= before {
			t.Fatalf("a walk went from %d bytes to %d, and left %d pages draining", before, a.held, a.draining)
		}
		a.check()
	}
	if a.held > a.Allocated()*3/2 {
		t.Errorf("%d bytes of pages hold %d of blocks", a.held, a.Allocated())
	}
}

func TestDenseArenaIsNotCompacted(t *testing.T) {
	a := newCheckedArena(t)
	for range 10_000 {
		a.alloc(64)
	}
	a.freeDownTo(9700, rand.New(rand.NewPCG(5, 5)))
	if a.BeginCompaction() {
		t.Errorf("compaction began with %d of %d bytes in use", a.Allocated(), a.held)
	}
}

func TestEvenlyThinnedPagesAreCompacted(t *testing.T) {
	a := newCheckedArena(t)
	for range 20_001 { // The last page is nearly empty.
		a.alloc(256)
	}
	for i := len(a.blocks) - 2; i >= 0; i -= 2 {
		a.free(i)
	}
	a.BeginCompaction()
	for i := range a.blocks {
		a.relocate(i)
	}
	a.check()
	if a.held > a.Allocated()*5/4 {
		t.Errorf("%d bytes of pages hold %d of blocks", a.held, a.Allocated())
	}
}
