package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

type options struct {
	suites     list
	servers    list
	rows       regexp.Regexp
	corral     string
	rounds     int
	duration   time.Duration
	serverCPUs string
	loadCPUs   string
}

func parseFlags() options {
	o := options{
		suites:  list{"throughput", "redis-benchmark", "memory", "idle"},
		servers: list{"corral", "redis", "valkey"},
	}
	flag.Var(&o.suites, "suites", "`list` of tables to print, from "+suiteNames())
	flag.Var(&o.servers, "servers", "`list` of servers to measure")
	flag.TextVar(&o.rows, "rows", regexp.MustCompile(""), "measure only rows whose name matches this `regexp`")
	flag.StringVar(&o.corral, "corral", "", "`path` of a Corral binary to use instead of building one")
	flag.IntVar(&o.rounds, "rounds", 21, "turns that each server gets in a row")
	flag.DurationVar(&o.duration, "duration", 100*time.Millisecond, "length of one turn")
	flag.StringVar(&o.serverCPUs, "server-cpus", "0", "taskset `list` for the servers")
	flag.StringVar(&o.loadCPUs, "load-cpus", "1", "taskset `list` for the load")
	flag.Parse()
	return o
}

func (o *options) validate() error {
	for _, name := range o.suites {
		if suites[name] == nil {
			return fmt.Errorf("unknown suite %q: choose from %s", name, suiteNames())
		}
	}
	if o.rounds < 1 || o.duration <= 0 {
		return errors.New("-rounds and -duration must be positive")
	}
	return nil
}

func suiteNames() string { return strings.Join(slices.Sorted(maps.Keys(suites)), ", ") }

// A list is a comma-separated flag.
type list []string

func (l *list) String() string { return strings.Join(*l, ",") }

func (l *list) Set(s string) error {
	*l = strings.Split(s, ",")
	return nil
}
