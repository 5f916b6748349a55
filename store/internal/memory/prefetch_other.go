//go:build !amd64 && !arm64

package memory

import "unsafe"

// Prefetch is a hint, which this architecture goes without.
func Prefetch(unsafe.Pointer, uintptr) {}
