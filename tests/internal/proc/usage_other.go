//go:build !linux

package proc

import (
	"errors"
	"fmt"
	"time"
)

var errNeedsLinux = fmt.Errorf("measuring a process needs Linux: %w", errors.ErrUnsupported)

// CPU is supported on Linux only.
func (*Server) CPU() (time.Duration, error) { return 0, errNeedsLinux }

// RSS is supported on Linux only.
func (*Server) RSS() (int64, error) { return 0, errNeedsLinux }
