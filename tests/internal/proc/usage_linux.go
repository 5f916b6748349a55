package proc

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// CPU returns the user and system time of all the server's threads so far.
// It reads the process's CPU clock, because /proc counts in 10 ms ticks.
func (s *Server) CPU() (time.Duration, error) {
	// This is how clock_getcpuclockid(3) forms the ID.
	const cpuClockSched = 2
	clock := int32(^s.PID<<3 | cpuClockSched)

	var ts unix.Timespec
	if err := unix.ClockGettime(clock, &ts); err != nil {
		return 0, fmt.Errorf("read %s's CPU clock: %w", s.Name, err)
	}
	return time.Duration(ts.Nano()), nil
}

// RSS returns the server's resident memory in bytes.
func (s *Server) RSS() (int64, error) {
	// smaps_rollup walks the page tables, where status and statm may lag.
	rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", s.PID))
	if err != nil {
		return 0, err
	}
	_, field, _ := strings.Cut(string(rollup), "\nRss:")
	var kib int64
	if _, err := fmt.Sscan(field, &kib); err != nil {
		return 0, fmt.Errorf("read %s's resident memory: %w", s.Name, err)
	}
	return kib << 10, nil
}
