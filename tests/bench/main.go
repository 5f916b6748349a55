// Bench measures Corral, Redis and Valkey side by side and prints Markdown
// tables. It needs Linux, taskset and two CPUs: one for the server under test
// and one for the load.
//
// Shared machines drift by more than the differences worth finding. So all the
// servers of a row stay loaded and take short turns, and a ratio only ever
// compares turns of the same round.
package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"

	"github.com/corral-cache/corral/tests/internal/proc"
)

// suites are the tables that -suites chooses from.
var suites = map[string]func(*bench) error{
	"throughput": func(b *bench) error {
		return b.throughput("Throughput, with requests encoded beforehand", headline, replayed)
	},
	"redis-benchmark": func(b *bench) error {
		return b.throughput("Throughput, with redis-benchmark", headline, redisBenchmark)
	},
	"commands": func(b *bench) error {
		return b.throughput("Commands, with requests encoded beforehand", commands, replayed)
	},
	"memory": (*bench).memory,
	"expiry": (*bench).expiry,
	"leases": (*bench).leases,
	"idle":   (*bench).idle,
}

// A bench is one run: what to measure, on which servers.
type bench struct {
	options
	programs []proc.Program
	out      io.Writer
}

func main() {
	if err := run(parseFlags()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	if err := o.validate(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "corral-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	b := &bench{options: o, out: os.Stdout}
	for _, name := range o.servers {
		p, err := findProgram(name, o.corral, dir)
		if err != nil {
			return err
		}
		b.programs = append(b.programs, p)
	}
	// Pinning comes after the build, which should have every CPU.
	if err := pinSelf(o.loadCPUs); err != nil {
		return err
	}
	if err := b.printHeader(); err != nil {
		return err
	}
	for _, name := range o.suites {
		if err := suites[name](b); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// pinSelf confines this process, and so the tools it starts, to cpus.
func pinSelf(cpus string) error {
	out, err := exec.Command("taskset", "--all-tasks", "--cpu-list", "--pid", cpus, strconv.Itoa(os.Getpid())).CombinedOutput()
	if err != nil {
		return fmt.Errorf("pin the load to CPU %s: %w\n%s", cpus, err, out)
	}
	return nil
}
