package memory

import "math/bits"

// Blocks come in size classes: steps of 4 bytes up to 128, where a few bytes
// are a large share of an entry, and eight steps to each doubling above. Since
// the steps are geometric, a value that grows by appends is copied a constant
// number of times per byte.
const (
	minBlock      = 16
	fineLimit     = 128
	fineStep      = 4
	stepsLog      = 3
	fineClasses   = (fineLimit-minBlock)/fineStep + 1
	sharedClasses = fineClasses + 8<<stepsLog

	// A block above maxSharedBlock has a page to itself.
	maxSharedBlock = fineLimit << 8

	// maxBlock is the largest class that fits 32 bits.
	maxBlock = 15 << 28

	// maxPage is as large as the slot numbers in a Ref allow.
	maxPage = minBlock << slotBits
)

// classOf returns the number and block size of the class that holds size bytes.
func classOf(size int) (class, blockSize int) {
	if size <= fineLimit {
		class = (max(size, minBlock) - minBlock + fineStep - 1) / fineStep
		return class, minBlock + class*fineStep
	}
	shift := bits.Len(uint(size-1)) - 1 - stepsLog
	steps := (size - 1) >> shift
	doublings := shift - (bits.Len(fineLimit) - 1 - stepsLog)
	return fineClasses + doublings<<stepsLog + steps - 1<<stepsLog, (steps + 1) << shift
}

// BlockSize returns the size of the block that [Arena.Alloc] gives for size.
func BlockSize(size int) int {
	_, blockSize := classOf(size)
	return blockSize
}

// ArrivesZeroed reports whether a new block of this size is all zeros. Such a
// block takes no memory until it is written to.
func ArrivesZeroed(size int) bool { return size > maxSharedSpan }

// pageSize returns the size of the next page for a class whose pages hold held
// bytes. Pages start small, because every shard has a part-filled one for each
// class in use, and grow with the class, which keeps the page table in cache.
func pageSize(blockSize, held int) int {
	const tolerance = 16 // A page may waste one part in so many.
	size := max(blockSize, min(held/tolerance, maxPage))
	size = (size + unitBytes - 1) / unitBytes * unitBytes
	for size%blockSize > size/tolerance {
		size += unitBytes
	}
	return size
}
