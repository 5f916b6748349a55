//go:build !(linux || darwin) || race

package memory

// The race detector cannot see mapped memory, so this twin uses the Go heap.
// It also serves systems that have no mmap.

const (
	chunkBytes = 4 << 20
	poisoning  = true
)

func mapMemory(size int) ([]byte, error) { return make([]byte, size), nil }

func unmapMemory([]byte) {}

func discard([]byte) {}

func preferHugePages([]byte, bool) {}
