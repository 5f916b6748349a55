// Package config holds the one table of settings, from which the command line,
// CONFIG GET and CONFIG SET all derive. Names and spellings are redis-server's
// wherever it has the setting.
package config

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/corral-cache/corral/store"
)

// Settings is a value for every setting. Start from [Default]. A copy shares
// nothing that Set changes.
type Settings struct {
	Port           int
	Bind           []string
	UnixSocket     string
	UnixSocketPerm int
	HTTP           string
	LogLevel       slog.Level

	Databases int
	Shards    int

	Protect           []Rule
	MaxLoads          int
	Spread            Share
	HotKeyThreshold   int
	HotKeyMemoryLimit int

	MaxBulkLen       int
	QueryBufferLimit int
	BacklogLimit     int
	ReplyLimit       int
	LeaseMemoryLimit int
	FilterSizeLimit  int
}

// A Setting is one row of the table.
type Setting struct {
	Name    string
	Default string
	Usage   string
	// Live settings may change while the server runs.
	Live bool
	// Repeats says that each use of the flag adds to the value, after a semicolon.
	Repeats bool
	codec
}

const (
	mebibyte = 1 << 20
	// An entry holds a key and a value in under 4 GiB.
	maxValue = 3 << 30
	maxSize  = math.MaxInt64 / 4
)

var table = []Setting{
	{
		Name: "port", Default: "6379", Usage: "TCP `port`; 0 for none",
		codec: integer(func(s *Settings) *int { return &s.Port }, 0, math.MaxUint16),
	},
	{
		Name: "bind", Default: "127.0.0.1 -::1",
		Usage: "`addresses` to listen on; * is every IPv4 one, and a leading - makes one optional",
		codec: words(func(s *Settings) *[]string { return &s.Bind }),
	},
	{
		Name: "unixsocket", Usage: "also listen on a Unix socket at `path`",
		codec: text(func(s *Settings) *string { return &s.UnixSocket }),
	},
	{
		Name: "unixsocketperm", Default: "0", Usage: "the Unix socket's `mode` in octal; 0 leaves it to the umask",
		codec: fileMode(func(s *Settings) *int { return &s.UnixSocketPerm }),
	},
	{
		Name: "http", Usage: "serve /metrics at `[host]:port`; the host defaults to loopback",
		codec: text(func(s *Settings) *string { return &s.HTTP }),
	},
	{
		Name: "loglevel", Default: "notice", Live: true, Usage: "`level`: debug, verbose, notice, warning or nothing",
		codec: choice(func(s *Settings) *slog.Level { return &s.LogLevel },
			[]string{"debug", "verbose", "notice", "warning", "nothing"},
			[]slog.Level{slog.LevelDebug - 1, slog.LevelDebug, slog.LevelInfo, slog.LevelWarn, math.MaxInt}),
	},
	{
		Name: "databases", Default: "16", Usage: "`number` of databases",
		codec: integer(func(s *Settings) *int { return &s.Databases }, 1, 4096),
	},
	{
		Name: "shards", Default: "0", Usage: "`number` of shards; 0 for four to a core, from 16 to 64",
		codec: integer(func(s *Settings) *int { return &s.Shards }, 0, store.MaxShards),
	},
	{
		Name: "protect", Live: true, Repeats: true,
		Usage: "protect the keys that match a `rule`: 'glob [grace=20%] [spread=20%] [wait=500ms] [lease=10s] [max-loads=n]'",
		codec: newCodec(func(s *Settings) *[]Rule { return &s.Protect }, parseRules, formatRules),
	},
	{
		Name: "max-loads", Default: "0", Live: true, Usage: "most `leases` out at once; 0 for no limit",
		codec: integer(func(s *Settings) *int { return &s.MaxLoads }, 0, math.MaxInt32),
	},
	{
		Name: "spread", Default: "20%", Live: true,
		Usage: "how much earlier a cache entry's crowded deadline may be put: a `share` of its TTL, or a duration",
		codec: newCodec(func(s *Settings) *Share { return &s.Spread }, parseSpread, Share.String),
	},
	{
		Name: "hotkey-threshold", Default: "2000", Live: true, Usage: "`reads` a second at which a key gets copies; 0 for never",
		codec: integer(func(s *Settings) *int { return &s.HotKeyThreshold }, 0, math.MaxInt32),
	},
	{
		Name: "hotkey-memory-limit", Default: "64mb", Usage: "`size` of all hot keys' copies",
		codec: size(func(s *Settings) *int { return &s.HotKeyMemoryLimit }, 0, maxSize),
	},
	{
		Name: "proto-max-bulk-len", Default: "512mb", Live: true, Usage: "largest `size` of an argument or a string",
		codec: size(func(s *Settings) *int { return &s.MaxBulkLen }, mebibyte, maxValue),
	},
	{
		Name: "client-query-buffer-limit", Default: "1gb", Live: true, Usage: "largest `size` of a request",
		codec: size(func(s *Settings) *int { return &s.QueryBufferLimit }, mebibyte, maxSize),
	},
	{
		Name: "client-reply-limit", Default: "1gb", Live: true, Usage: "largest `size` of a reply",
		codec: size(func(s *Settings) *int { return &s.ReplyLimit }, mebibyte, maxSize),
	},
	{
		Name: "client-backlog-limit", Default: "256mb", Live: true,
		Usage: "`size` of the requests kept for a client that is parked or not reading",
		codec: size(func(s *Settings) *int { return &s.BacklogLimit }, mebibyte, maxSize),
	},
	{
		Name: "lease-memory-limit", Default: "64mb", Usage: "`size` of the table of leases and negative entries",
		codec: size(func(s *Settings) *int { return &s.LeaseMemoryLimit }, mebibyte, maxSize),
	},
	{
		Name: "filter-size-limit", Default: "2gb", Live: true, Usage: "largest `size` of a Bloom filter",
		codec: size(func(s *Settings) *int { return &s.FilterSizeLimit }, mebibyte, maxValue),
	},
	fixed("save", "", "Corral keeps nothing on disk"),
	fixed("appendonly", "no", "Corral keeps nothing on disk"),
	fixed("maxmemory", "0", "Corral has no memory limit"),
	fixed("maxmemory-policy", "noeviction", "Corral evicts nothing"),
}

// All returns the table.
func All() []Setting { return slices.Clone(table) }

// Find returns the setting with this name, in any letter case.
func Find(name string) (Setting, bool) {
	for _, setting := range table {
		if strings.EqualFold(setting.Name, name) {
			return setting, true
		}
	}
	return Setting{}, false
}

// Default returns the settings of a server that is started with no flags.
func Default() Settings {
	var s Settings
	for _, setting := range table {
		if err := setting.Set(&s, setting.Default); err != nil {
			panic(fmt.Sprintf("config: default of %s: %v", setting.Name, err))
		}
	}
	return s
}

// Set changes the setting with this name. On an error it changes nothing.
func (s *Settings) Set(name, value string) error {
	setting, ok := Find(name)
	if !ok {
		return errors.New("no such setting")
	}
	return setting.Set(s, value)
}

// ShardCount returns Shards, or what 0 stands for on this machine.
func (s *Settings) ShardCount() int {
	if s.Shards != 0 {
		return s.Shards
	}
	return min(max(4*runtime.GOMAXPROCS(0), 16), store.MaxShards)
}
