package commands

import (
	"fmt"
	"os"
	"syscall"
	"time"
)

func readProcessUsage() (usage processUsage) {
	var times syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &times) == nil {
		usage.user, usage.system = time.Duration(times.Utime.Nano()), time.Duration(times.Stime.Nano())
	}
	var size, resident int64
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		if _, err := fmt.Sscan(string(statm), &size, &resident); err == nil {
			usage.residentBytes = resident * int64(os.Getpagesize())
		}
	}
	return usage
}
