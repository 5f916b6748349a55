package memory

import (
	"errors"
	"math/rand/v2"
	"testing"
)

// A checkedArena paints each block that it allocates, so that an overlap or a
// bad move shows as a block of the wrong color.
type checkedArena struct {
	Arena
	t         *testing.T
	blocks    []paintedBlock
	wantBytes int
	color     byte
}

type paintedBlock struct {
	ref   Ref
	size  int
	color byte
}

func newCheckedArena(t *testing.T) *checkedArena {
	t.Helper()
	a := &checkedArena{Arena: NewArena(newPool(t)), t: t}
	t.Cleanup(a.Close)
	return a
}

func (a *checkedArena) alloc(size int) {
	ref, err := a.Alloc(size)
	if err != nil {
		a.t.Fatal(err)
	}
	a.color++
	paint(a.Block(ref), a.color)
	a.blocks = append(a.blocks, paintedBlock{ref, BlockSize(size), a.color})
	a.wantBytes += BlockSize(size)
}

func (a *checkedArena) free(i int) {
	b, last := a.blocks[i], len(a.blocks)-1
	a.checkBlock(b)
	a.Free(b.ref)
	a.wantBytes -= b.size
	a.blocks[i] = a.blocks[last]
	a.blocks = a.blocks[:last]
}

func (a *checkedArena) freeDownTo(n int, random *rand.Rand) {
	for len(a.blocks) > n {
		a.free(random.IntN(len(a.blocks)))
	}
}

func (a *checkedArena) relocate(i int) { a.blocks[i].ref = a.Relocate(a.blocks[i].ref) }

func (a *checkedArena) checkBlock(b paintedBlock) {
	if block := a.Block(b.ref); len(block) != b.size || !isPainted(block, b.color) {
		a.t.Fatalf("block %#x of %d bytes has changed", b.ref, b.size)
	}
}

func (a *checkedArena) check() {
	a.t.Helper()
	for _, b := range a.blocks {
		a.checkBlock(b)
	}
	if a.Allocated() != a.wantBytes {
		a.t.Fatalf("Allocated() = %d, want %d", a.Allocated(), a.wantBytes)
	}
	if a.held != a.pool.used {
		a.t.Fatalf("the arena counts %d bytes in pages, and the pool %d", a.held, a.pool.used)
	}
	for i, c := range a.classes {
		spare := 0
		for _, number := range c.open {
			spare += int(a.pages[number].slots - a.pages[number].live)
		}
		if c.spare != spare {
			a.t.Fatalf("class %d counts %d spare slots, and has %d", i, c.spare, spare)
		}
	}
}

func TestArenaKeepsBlocksThroughRandomUse(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	a := newCheckedArena(t)
	sizeLimits := []int{24, 24, 24, 200, 200, 200, 200, 2000}
	compactions := 0
	for range 6 {
		for range 5000 {
			switch n := random.IntN(500); {
			case n == 0:
				a.alloc(random.IntN(3 * maxSharedBlock))
			case n < 100 && len(a.blocks) > 0:
				a.free(random.IntN(len(a.blocks)))
			default:
				a.alloc(random.IntN(sizeLimits[n%len(sizeLimits)]))
			}
		}
		a.check()
		a.freeDownTo(len(a.blocks)/4, random)
		a.Tidy()
		if a.BeginCompaction() {
			compactions++
		}
		// An unfinished walk leaves pages draining during the next round.
		for i := range random.IntN(len(a.blocks)) {
			a.relocate(i)
		}
		trimFully(a.pool)
		a.check()
	}
	if compactions == 0 {
		t.Error("the run never compacted")
	}
	a.freeDownTo(0, random)
	a.Tidy()
	trimFully(a.pool)
	if held := a.pool.Held(); held != 0 || a.draining != 0 {
		t.Errorf("an empty arena keeps %d bytes and %d draining pages", held, a.draining)
	}
}

func TestArenaFillsEverySlotOfTheLargestPage(t *testing.T) {
	a := newCheckedArena(t)
	for a.held < 18*maxPage {
		a.alloc(minBlock)
	}
	a.check()
	if spare := a.held - a.Allocated(); spare >= maxPage {
		t.Errorf("%d bytes are spare, which is more than a page", spare)
	}
}

func TestLastEmptyPageStaysUntilTidy(t *testing.T) {
	a := newCheckedArena(t)
	a.alloc(100)
	a.free(0)
	if a.held != unitBytes {
		t.Errorf("the arena holds %d bytes before Tidy, want %d", a.held, unitBytes)
	}
	a.Tidy()
	if a.held != 0 {
		t.Errorf("the arena holds %d bytes after Tidy", a.held)
	}
}

func TestCloseReturnsLiveBlocks(t *testing.T) {
	a := newCheckedArena(t)
	for _, size := range []int{0, fineLimit, maxSharedBlock, maxSharedBlock + 1, maxSharedSpan + 1} {
		a.alloc(size)
	}
	a.check()
	a.Close()
	if a.pool.used != 0 || a.Allocated() != 0 {
		t.Errorf("%d bytes of pages and %d of blocks are left", a.pool.used, a.Allocated())
	}
}

func TestBlocksThatArriveZeroedDoSoAfterReuse(t *testing.T) {
	a := newCheckedArena(t)
	size := 1
	for !ArrivesZeroed(size) {
		size = BlockSize(size) + 1
	}
	a.alloc(size)
	a.free(0)
	ref, err := a.Alloc(size)
	if err != nil {
		t.Fatal(err)
	}
	if !isPainted(a.Block(ref), 0) {
		t.Errorf("a new block of %d bytes is not all zeros", size)
	}
}

func TestAllocRefusesMoreThanTheLargestClass(t *testing.T) {
	if _, err := newCheckedArena(t).Alloc(maxBlock + 1); !errors.Is(err, ErrExhausted) {
		t.Errorf("got %v, want %v", err, ErrExhausted)
	}
}
