package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/urfave/cli/v2"

	"github.com/corral-cache/corral/cmd/corral/drill"
	"github.com/corral-cache/corral/cmd/corral/warm"
	"github.com/corral-cache/corral/commands/glob"
	"github.com/corral-cache/corral/lease/fetch"
)

const (
	warmReportInterval = 2 * time.Second

	// These bound --rate to intervals that a ticker can hold.
	minWarmRate, maxWarmRate = 0.001, 1e6
)

func warmCommand() *cli.Command {
	return &cli.Command{
		Name:            "warm",
		Usage:           "list the most-read keys, or load such a list into a cache",
		HideHelpCommand: true,
		OnUsageError:    usageError,
		Before: func(c *cli.Context) error {
			if flags := c.Lineage()[1].LocalFlagNames(); len(flags) > 0 {
				return fmt.Errorf("--%s is for starting a server: give warm list or warm load an --addr", flags[0])
			}
			return nil
		},
		Action: func(c *cli.Context) error {
			return usageError(c, errors.New("warm is followed by list or load"), true)
		},
		Subcommands: []*cli.Command{warmListCommand(), warmLoadCommand()},
	}
}

func warmListCommand() *cli.Command {
	return &cli.Command{
		Name:            "list",
		Usage:           "print a server's most-read keys, one a line",
		HideHelpCommand: true,
		OnUsageError:    usageError,
		Flags: append(warmServerFlags(),
			&cli.IntFlag{Name: "count", Value: 1000, Usage: "print at most `N` keys", Action: within("count", 1, warm.MaxListed)},
			&cli.StringFlag{Name: "match", Value: "*", Usage: "print only the keys that match `GLOB`"},
		),
		Action: warmList,
	}
}

func warmLoadCommand() *cli.Command {
	const forever = 100 * 365 * 24 * time.Hour
	length := func(name, usage, byDefault string, least time.Duration) cli.Flag {
		return &cli.DurationFlag{Name: name, Usage: usage, DefaultText: byDefault, Action: within(name, least, forever)}
	}
	return &cli.Command{
		Name:      "load",
		Usage:     "load the keys of a list that are not cached, safely beside live traffic",
		ArgsUsage: "FILE -- LOADER [ARGUMENT...]",
		Description: fmt.Sprintf("FILE has one key a line; - is standard input. LOADER runs once for each key, with no\n"+
			"shell and the key in $%s. It prints the value and exits with 0, or exits with %d\n"+
			"if there is no such row. Any other end is a failure.", warm.KeyVariable, warm.ExitNotFound),
		HideHelpCommand: true,
		OnUsageError:    usageError,
		Flags: append(warmServerFlags(),
			length("ttl", "keep each value for `DURATION`, such as 10m", "none, required", time.Millisecond),
			length("grace", "serve a value for `DURATION` past its TTL", "a fifth of the TTL", 0),
			length("jitter", "add up to `DURATION` to each TTL", "0s", 0),
			length("negative-ttl", "remember a missing row for `DURATION`", "30s, or the TTL if less", 0),
			length("timeout", "kill a loader after `DURATION`", "1m", time.Millisecond),
			&cli.Float64Flag{Name: "rate", Value: 50, Usage: "start on at most `N` keys a second", Action: within("rate", minWarmRate, maxWarmRate)},
			&cli.IntFlag{Name: "concurrency", Value: 4, Usage: "run at most `N` loaders at once", Action: within("concurrency", 1, 1024)},
			&cli.UintFlag{Name: "max-failures", Value: 20, Usage: "stop when `N` keys have failed; 0 never stops"},
			&cli.BoolFlag{Name: "trim-newline", Usage: "drop one line ending from the end of each value"},
			&cli.BoolFlag{Name: "key-on-stdin", Usage: "give the loader the key on standard input instead"},
		),
		Action: warmLoad,
	}
}

func warmServerFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "addr", Value: "127.0.0.1:6379", Usage: "the `SERVER`: host:port, a socket's absolute path or a redis:// URL"},
		&cli.UintFlag{Name: "db", Usage: "use database `N`"},
	}
}

// within returns a flag's check that its value is from least to most.
func within[T int | float64 | time.Duration](name string, least, most T) func(*cli.Context, T) error {
	return func(_ *cli.Context, value T) error {
		switch {
		case value > most:
			return fmt.Errorf("--%s %v: must be at most %v", name, value, most)
		case value >= least:
			return nil
		default:
			return fmt.Errorf("--%s %v: must be at least %v", name, value, least)
		}
	}
}

func warmList(c *cli.Context) error {
	if c.Args().Present() {
		return fmt.Errorf("unexpected argument %q: the list goes to standard output", c.Args().First())
	}
	client, err := dialToWarm(c, 1)
	if err != nil {
		return err
	}
	defer client.Close()
	keys, err := warm.MostRead(c.Context, client, c.Int("count"), func(key string) bool {
		return glob.Match([]byte(c.String("match")), []byte(key)) && !strings.HasPrefix(key, drill.KeyRoot+":")
	})
	if err != nil {
		return err
	}
	if len(keys) == 0 {
		fmt.Fprintln(c.App.ErrWriter, "the server has sampled no reads in this database yet")
	}
	return warm.WriteList(c.App.Writer, keys)
}

func warmLoad(c *cli.Context) error {
	args := c.Args().Slice()
	if len(args) < 3 || args[1] != "--" {
		return usageError(c, errors.New("want the flags, then FILE -- LOADER [ARGUMENT...]"), true)
	}
	if !c.IsSet("ttl") {
		return usageError(c, errors.New("--ttl is required"), true)
	}
	loader := &warm.Loader{Command: args[2:], KeyOnStdin: c.Bool("key-on-stdin"), TrimNewline: c.Bool("trim-newline")}
	if _, err := exec.LookPath(loader.Command[0]); err != nil {
		return fmt.Errorf("loader: %w", err)
	}
	keys, err := readKeyList(c, args[0])
	if err != nil {
		return err
	}
	// Half of the connections may be parked, and a worker may need to be.
	client, err := dialToWarm(c, 2*c.Int("concurrency"))
	if err != nil {
		return err
	}
	defer client.Close()
	cache := fetch.New(client, fetch.Options{
		Grace:       offIfZero(c, "grace"),
		Jitter:      c.Duration("jitter"),
		NegativeTTL: offIfZero(c, "negative-ttl"),
		LoadTimeout: c.Duration("timeout"),
		Backoff:     -1, // A broken loader here must not fail the application's reads.
	})
	defer cache.Close()
	defer loader.Wait()

	replay := warm.Replay{
		Cache:       cache,
		Load:        loader.Load,
		TTL:         c.Duration("ttl"),
		Concurrency: c.Int("concurrency"),
		MaxFailures: int(c.Uint("max-failures")),
		Pace:        time.Tick(time.Duration(float64(time.Second) / c.Float64("rate"))),
		Report:      time.Tick(warmReportInterval),
		Log:         c.App.ErrWriter,
	}
	tally, err := replay.Run(c.Context, keys)
	fmt.Fprintln(c.App.Writer, tally)
	return err
}

// offIfZero reads a flag for [fetch.Options], where zero would be the default.
func offIfZero(c *cli.Context, name string) time.Duration {
	if c.IsSet(name) && c.Duration(name) == 0 {
		return -1
	}
	return c.Duration(name)
}

func readKeyList(c *cli.Context, name string) ([]string, error) {
	list := c.App.Reader
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		list = file
	}
	keys, err := warm.ReadList(list)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(keys) == 0 { // As a failed "warm list" leaves it.
		return nil, fmt.Errorf("%s has no keys", name)
	}
	return keys, nil
}

func dialToWarm(c *cli.Context, connections int) (*redis.Client, error) {
	logging.Disable() // go-redis would log each error that it also returns.
	opts := &redis.Options{Addr: c.String("addr")}
	if strings.Contains(opts.Addr, "://") {
		var err error
		if opts, err = redis.ParseURL(opts.Addr); err != nil {
			return nil, fmt.Errorf("--addr: %w", err)
		}
	}
	if opts.Addr == "" {
		return nil, errors.New("--addr is empty")
	}
	if c.IsSet("db") {
		opts.DB = int(c.Uint("db"))
	}
	opts.PoolSize = cmp.Or(opts.PoolSize, connections)
	client := redis.NewClient(opts)
	if err := client.Ping(c.Context).Err(); err != nil {
		client.Close()
		return nil, fmt.Errorf("connect to %s: %w", opts.Addr, err)
	}
	return client, nil
}
