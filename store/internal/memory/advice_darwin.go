//go:build !race

package memory

import "golang.org/x/sys/unix"

const adviceDiscard = unix.MADV_FREE

func preferHugePages([]byte, bool) {}
