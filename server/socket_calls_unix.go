//go:build unix && !(linux && (amd64 || arm64) && !race)

package server

import "syscall"

// The race detector also needs these, to see that a reply follows its request.

func recv(fd uintptr, p []byte) (int, error) { return syscall.Read(int(fd), p) }

func send(fd uintptr, p []byte) (int, error) { return syscall.Write(int(fd), p) }
