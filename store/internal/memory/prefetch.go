//go:build amd64 || arm64

package memory

import "unsafe"

// Prefetch starts loading the cache line at p. It cannot fault or race.
//
//go:noescape
func Prefetch(p unsafe.Pointer)

// prefetchTwoLines also starts loading the line after p's.
//
//go:noescape
func prefetchTwoLines(p unsafe.Pointer)
