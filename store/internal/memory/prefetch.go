//go:build amd64 || arm64

package memory

import "unsafe"

// Prefetch starts loading the cache lines that hold size bytes from p. It
// cannot fault or race.
//
//go:noescape
func Prefetch(p unsafe.Pointer, size uintptr)
