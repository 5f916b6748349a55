package memory

import (
	"encoding/binary"
	"unsafe"
)

// A Ref names a block of an [Arena]: a page number above a slot number.
type Ref uint32

const (
	slotBits = 12
	maxPages = 1 << (32 - slotBits)
)

func (r Ref) page() int32 { return int32(r >> slotBits) }
func (r Ref) slot() int   { return int(r & (1<<slotBits - 1)) }

// An Arena allocates blocks from pages that each hold one size class. A page
// goes back to the pool when it empties. A block stays where it is until it is
// freed; see [Arena.BeginCompaction] for how sparse pages are emptied.
//
// An Arena is not safe for concurrent use.
type Arena struct {
	pool      *Pool
	views     []pageView // by page number
	pages     []page     // by page number
	unused    []int32    // page numbers to reuse
	classes   [sharedClasses]class
	allocated int // bytes in blocks
	held      int // bytes in pages
	draining  int // pages
}

// A pageView is the part of a page that every lookup reads. It stands apart so
// that the views of all pages stay in cache.
type pageView struct {
	base      unsafe.Pointer
	blockSize uint32
	draining  bool
}

type page struct {
	span     Span
	class    *class // nil if the page is one large block
	position int32  // in class.open, if the page is there
	slots    uint16
	live     uint16
	touched  uint16 // slots from here on have never been allocated
	freed    uint16 // head of a list through the first bytes of freed blocks
}

type class struct {
	open  []int32 // pages with a free slot, unless they are draining
	spare int     // free slots in those pages
	held  int     // bytes in all the class's pages
}

// NewArena returns an empty arena that takes its pages from pool.
func NewArena(pool *Pool) Arena { return Arena{pool: pool} }

// Block returns the whole of ref's block.
func (a *Arena) Block(ref Ref) []byte {
	view := &a.views[ref.page()]
	return unsafe.Slice((*byte)(view.address(ref)), view.blockSize)
}

// Prefetch starts loading up to size bytes of ref's block into the cache.
func (a *Arena) Prefetch(ref Ref, size uint32) {
	view := &a.views[ref.page()]
	Prefetch(view.address(ref), uintptr(min(size, view.blockSize)))
}

func (v *pageView) address(ref Ref) unsafe.Pointer {
	return unsafe.Add(v.base, ref.slot()*int(v.blockSize))
}

// Allocated returns the bytes in live blocks.
func (a *Arena) Allocated() int { return a.allocated }

// Alloc returns a block of BlockSize(size) bytes with arbitrary contents.
func (a *Arena) Alloc(size int) (Ref, error) {
	if size > maxBlock {
		return 0, ErrExhausted
	}
	number, err := a.pageWithRoom(classOf(size))
	if err != nil {
		return 0, err
	}
	p := &a.pages[number]
	ref := Ref(number) << slotBits
	if p.live < p.touched {
		ref |= Ref(p.freed)
		p.freed = binary.LittleEndian.Uint16(a.Block(ref))
	} else {
		ref |= Ref(p.touched)
		p.touched++
	}
	p.live++
	a.allocated += int(a.views[number].blockSize)
	if p.class != nil {
		p.class.spare--
		if p.live == p.slots {
			a.closePage(number)
		}
	}
	return ref, nil
}

func (a *Arena) pageWithRoom(classNumber, blockSize int) (int32, error) {
	if blockSize > maxSharedBlock {
		return a.addPage(nil, blockSize, blockSize)
	}
	c := &a.classes[classNumber]
	if len(c.open) > 0 {
		return c.open[len(c.open)-1], nil
	}
	return a.addPage(c, blockSize, pageSize(blockSize, c.held))
}

// Free ends the life of ref's block.
func (a *Arena) Free(ref Ref) {
	number := ref.page()
	p, block := &a.pages[number], a.Block(ref)
	a.allocated -= len(block)
	if p.class == nil {
		a.removePage(number)
		return
	}
	poison(block)
	binary.LittleEndian.PutUint16(block, p.freed)
	p.freed = uint16(ref.slot())
	draining := a.views[number].draining
	if !draining {
		if p.live == p.slots {
			a.openPage(number)
		}
		p.class.spare++
	}
	p.live--
	// A class keeps its last open page until Tidy, so that setting and deleting
	// one key does not take the pool's lock each time.
	if p.live == 0 && (draining || len(p.class.open) > 1) {
		a.removePage(number)
	}
}

// Tidy returns the empty pages that Free kept.
func (a *Arena) Tidy() {
	for i := range a.classes {
		// A kept page was alone in its list, so it is still the first.
		if open := a.classes[i].open; len(open) > 0 && a.pages[open[0]].live == 0 {
			a.removePage(open[0])
		}
	}
}

// Close frees every block.
func (a *Arena) Close() {
	for _, p := range a.pages {
		if p.span.Bytes != nil {
			a.pool.Put(p.span)
		}
	}
	*a = NewArena(a.pool)
}

func (a *Arena) addPage(c *class, blockSize, size int) (int32, error) {
	if len(a.unused) == 0 {
		if len(a.pages) == maxPages {
			return 0, ErrExhausted
		}
		a.unused = append(a.unused, int32(len(a.pages)))
		a.pages = append(a.pages, page{})
		a.views = append(a.views, pageView{})
	}
	span, err := a.pool.Get(size)
	if err != nil {
		return 0, err
	}
	number := a.unused[len(a.unused)-1]
	a.unused = a.unused[:len(a.unused)-1]
	a.pages[number] = page{span: span, class: c, slots: uint16(size / blockSize)}
	a.views[number] = pageView{base: unsafe.Pointer(&span.Bytes[0]), blockSize: uint32(blockSize)}
	a.held += size
	if c != nil {
		c.held += size
		a.openPage(number)
	}
	return number, nil
}

func (a *Arena) removePage(number int32) {
	p := &a.pages[number]
	a.held -= len(p.span.Bytes)
	if p.class != nil {
		p.class.held -= len(p.span.Bytes)
		if a.views[number].draining {
			a.draining--
		} else {
			a.closePage(number)
		}
	}
	a.pool.Put(p.span)
	a.pages[number], a.views[number] = page{}, pageView{}
	a.unused = append(a.unused, number)
}

// openPage offers a page's free slots to Alloc.
func (a *Arena) openPage(number int32) {
	p := &a.pages[number]
	p.position = int32(len(p.class.open))
	p.class.open = append(p.class.open, number)
	p.class.spare += int(p.slots - p.live)
}

// closePage withdraws them. The last open page takes its position.
func (a *Arena) closePage(number int32) {
	p := &a.pages[number]
	c := p.class
	last := c.open[len(c.open)-1]
	c.open[p.position] = last
	a.pages[last].position = p.position
	c.open = c.open[:len(c.open)-1]
	c.spare -= int(p.slots - p.live)
}
