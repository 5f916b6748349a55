// Package commands turns the bytes of requests into the bytes of replies. It
// holds the command table, the state of each client and the dispatcher, with
// one file of handlers for each family of commands. It has no sockets.
//
// To add a command, add its row and its handler to its family's file.
package commands

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"sync"
	"sync/atomic"
	"time"

	"github.com/corral-cache/corral/cluster"
	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/commands/loadgate"
	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store"
)

const (
	// Version is Corral's own version.
	Version = "0.1.0"
	// redisVersion is the one reported to clients, which switch features on it.
	redisVersion = "7.4.0"
)

// allCommands is never changed after the program has started.
var allCommands = newTable(
	&stringFamily, &substringFamily, &counterFamily, &lcsFamily, &bitmapFamily, &bitfieldFamily,
	&keyFamily, &expireFamily, &scanFamily, &databaseFamily,
	&leaseFamily, &hotKeyFamily, &forecastFamily, &bloomFamily,
	&connectionFamily, &clientFamily, &configFamily, &infoFamily, &commandFamily,
)

// An Engine is one keyspace and its clients. It is safe for concurrent use.
type Engine struct {
	table   *table
	store   *store.Store
	clock   expiry.Clock
	hotKeys *cluster.HotKeys
	policy  atomic.Pointer[policy] // replaced, never changed
	started time.Time
	runID   string

	configuring sync.Mutex // held while policy is being replaced
	gate        loadgate.Gate
	clients     registry
	samples     samples
}

// NewEngine returns an engine with no keys. Its owner calls [Engine.Run].
func NewEngine(settings config.Settings, clock expiry.Clock) *Engine {
	settings.Shards = settings.ShardCount()
	var runID [20]byte
	_, _ = rand.Read(runID[:]) // It never fails.
	e := &Engine{
		table: allCommands,
		store: store.New(store.Options{
			Clock:      clock,
			Shards:     settings.Shards,
			Databases:  settings.Databases,
			LeaseBytes: int64(settings.LeaseMemoryLimit),
		}),
		clock:   clock,
		started: clock.Now(),
		runID:   hex.EncodeToString(runID[:]),
	}
	e.hotKeys = cluster.New(e.store, int64(settings.HotKeyMemoryLimit), e.started.UnixMilli())
	e.configure(settings)
	e.sample()
	return e
}

// Settings returns the current settings, which the caller must not change.
func (e *Engine) Settings() *config.Settings { return &e.policy.Load().Settings }

// Run does the engine's background work until ctx ends.
func (e *Engine) Run(ctx context.Context) {
	expiry.Sweep(ctx, e.clock, func() (done bool) {
		e.sample()
		e.reviewHotKeys()
		return e.store.Maintain()
	})
}

func (e *Engine) reviewHotKeys() {
	e.hotKeys.Review(e.clock.Now().UnixMilli(), int64(e.Settings().HotKeyThreshold))
}

// Close frees the keyspace. Run must have returned, and every client closed.
func (e *Engine) Close() { e.store.Close() }
