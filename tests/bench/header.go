package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

var (
	cpuModel      = regexp.MustCompile(`(?m)^model name\s*: (.+)$`)
	versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+\S*`)
)

// printHeader says what the figures were measured on.
func (b *bench) printHeader() error {
	var versions []string
	for _, p := range b.programs {
		// A build that cannot name its version can still be measured.
		out, _ := exec.Command(p.Path, "--version").Output()
		versions = append(versions, strings.TrimSpace(p.Name+" "+string(versionNumber.Find(out))))
	}
	var system unix.Utsname
	if err := unix.Uname(&system); err != nil {
		return err
	}
	fmt.Fprintf(b.out, "- Servers: %s\n", strings.Join(versions, ", "))
	fmt.Fprintf(b.out, "- Machine: %s, %d CPUs, %s %s, %s\n", processor(), runtime.NumCPU(),
		unix.ByteSliceToString(system.Sysname[:]), unix.ByteSliceToString(system.Release[:]), runtime.Version())
	fmt.Fprintf(b.out, "- Method: server on CPU %s, load on CPU %s, medians of %d interleaved rounds of %v\n",
		b.serverCPUs, b.loadCPUs, b.rounds, b.duration)
	return nil
}

// processor returns the CPU's model, or its architecture where Linux names none.
func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if m := cpuModel.FindSubmatch(info); m != nil {
		return string(m[1])
	}
	return runtime.GOARCH
}
