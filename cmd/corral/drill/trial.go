package drill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// A trial is one scenario played with one strategy.
type trial struct {
	scenario *scenario
	strategy strategy
	target   *target
	progress *progress
	prefix   string

	origin    *origin
	control   *redis.Client // for all but the readers
	processes []process

	// acknowledged has each row's newest version of which the cache has been told.
	// A read that begins later and returns less is an old read.
	acknowledged []atomic.Int64
	reads        readLog
	began        time.Time
	outcome      Outcome
}

// A process is one copy of the application. It shares nothing with the others,
// so only the server can keep them from loading the same row.
type process struct {
	client *redis.Client
	cache  cache
}

func newTrial(sc *scenario, st strategy, target *target, progress *progress) *trial {
	rows := sc.keys
	if sc.rowsMissing {
		rows = 0
	}
	return &trial{
		scenario: sc, strategy: st, target: target, progress: progress, prefix: target.keyPrefix(sc, st),
		origin:       newOrigin(rows, sc.loadTime),
		acknowledged: make([]atomic.Int64, sc.keys),
		outcome:      Outcome{Strategy: st.name, Figures: map[string]float64{}},
	}
}

func (t *trial) String() string { return t.scenario.name + ", " + t.strategy.name }

func (t *trial) key(row int) string { return t.prefix + strconv.Itoa(row) }

// run plays the scenario and leaves nothing behind but t.outcome.
func (t *trial) run(ctx context.Context) error {
	if !t.target.isOwn() {
		return t.playOn(ctx, *t.target.remote)
	}
	instance, addr, err := startInstance(t.target.rules)
	if err != nil {
		return err
	}
	return errors.Join(t.playOn(ctx, redis.Options{Addr: addr}), instance.Close())
}

func (t *trial) playOn(ctx context.Context, server redis.Options) (err error) {
	if t.control, err = connect(ctx, server); err != nil {
		return err
	}
	defer t.control.Close()

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	if err = t.startProcesses(ctx, server, fail); err == nil {
		t.began = time.Now()
		endProgress := t.progress.follow(t.status)
		err = t.scenario.play(ctx, t)
		endProgress()
	}
	// A refresh in the background must end before it is counted or its key deleted.
	t.stopProcesses()
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		err = fmt.Errorf("%v: %w", t, err)
	} else {
		t.measure()
	}
	if cleanErr := t.deleteKeys(context.WithoutCancel(ctx)); cleanErr != nil {
		return errors.Join(err, fmt.Errorf("keys under %s may be left until they expire: %w", t.prefix, cleanErr))
	}
	return err
}

func (t *trial) startProcesses(ctx context.Context, server redis.Options, fail func(error)) error {
	for range t.scenario.processes {
		client, err := connect(ctx, server)
		if err != nil {
			return err
		}
		t.processes = append(t.processes, process{client, t.strategy.open(client, fail)})
	}
	return nil
}

func (t *trial) stopProcesses() {
	for _, p := range t.processes {
		p.cache.Close()
		p.client.Close()
	}
}

func (t *trial) status() string {
	return fmt.Sprintf("%v: %.0f s, reads %d, origin loads %d",
		t, time.Since(t.began).Seconds(), len(t.reads.all()), len(t.origin.history().starts))
}
