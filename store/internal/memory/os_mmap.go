//go:build (linux || darwin) && !race

package memory

import "golang.org/x/sys/unix"

const (
	// chunkBytes is address space, not memory: only touched pages count.
	chunkBytes = 32 << 20
	poisoning  = false
)

func mapMemory(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

func unmapMemory(b []byte) {
	// This fails only when the process is out of mappings, and then the memory
	// behind this one can still go.
	if unix.Munmap(b) != nil {
		discard(b)
	}
}

// discard gives b's pages back to the system and keeps their addresses.
func discard(b []byte) {
	_ = unix.Madvise(b, adviceDiscard) // Pages that stay are reused as they are.
}
