//go:build !race

package memory

import "golang.org/x/sys/unix"

const adviceDiscard = unix.MADV_DONTNEED

// preferHugePages says whether b should be backed by huge pages from now on.
// They spare a random lookup its TLB miss.
func preferHugePages(b []byte, huge bool) {
	advice := unix.MADV_NOHUGEPAGE
	if huge {
		advice = unix.MADV_HUGEPAGE
	}
	_ = unix.Madvise(b, advice) // A kernel may be built without them.
}
