package tests

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/corral-cache/corral/cmd/corral/warm"
	"github.com/corral-cache/corral/lease/fetch"
)

// A warming is a replay under way, whose loads end when the test says so.
type warming struct {
	*warm.Replay
	pace    chan time.Time
	started chan string // the key of each load
	finish  chan error  // ends one load
	done    chan struct{}
	tally   warm.Tally
	err     error
}

func (s *scene) newWarming(concurrency int) *warming {
	w := &warming{pace: make(chan time.Time), started: make(chan string, 10), finish: make(chan error), done: make(chan struct{})}
	w.Replay = &warm.Replay{Cache: s.app().Cache, TTL: time.Minute, Concurrency: concurrency, Pace: w.pace, Log: io.Discard}
	w.Load = func(ctx context.Context, key string) ([]byte, error) {
		w.started <- key
		select {
		case err := <-w.finish:
			return []byte("warmed"), err
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return w
}

func (w *warming) start(ctx context.Context, keys ...string) {
	go func() {
		defer close(w.done)
		w.tally, w.err = w.Run(ctx, keys)
	}()
}

func (w *warming) expect(t *testing.T, want warm.Tally, complaint string) {
	t.Helper()
	<-w.done
	if w.tally != want || (w.err == nil) != (complaint == "") || w.err != nil && !strings.Contains(w.err.Error(), complaint) {
		t.Fatalf("got %v (%v), want %v (%s)", w.tally, w.err, want, complaint)
	}
}

func TestWarmKeepsItsPaceAndConcurrency(t *testing.T) {
	s := newScene(t)
	w := s.newWarming(2)
	w.start(t.Context(), "a", "b", "k")
	<-w.started
	w.pace <- time.Time{}
	<-w.started
	w.pace <- time.Time{}
	s.expectLease("lease", "none") // A key that waits its turn is not leased yet.
	w.finish <- nil
	if key := <-w.started; key != "k" {
		t.Fatalf("the third load is of %s", key)
	}
	w.finish <- nil
	w.finish <- fetch.ErrNotFound
	w.expect(t, warm.Tally{Total: 3, Loaded: 2, Missing: 1}, "")
}

func TestWarmDoesNotOverwriteALiveWrite(t *testing.T) {
	s := newScene(t)
	w := s.newWarming(1)
	w.start(t.Context(), "k")
	<-w.started
	s.admin.Must("SET k live")
	w.finish <- nil
	w.expect(t, warm.Tally{Total: 1, Busy: 1}, "")
	s.admin.Expect("GET k", `"live"`)
}

func TestWarmWaitsForALoadSlot(t *testing.T) {
	s := newScene(t)
	s.admin.Must("CONFIG SET max-loads 1")
	token := tokenOf(t, s.admin.Must("LEASE.GET other"))
	w := s.newWarming(1)
	w.start(t.Context(), "k")
	awaitParked(t, s.admin, 1)
	s.admin.Must("LEASE.RELEASE other " + token)
	w.finish <- nil
	w.expect(t, warm.Tally{Total: 1, Loaded: 1}, "")
}

func TestWarmStopsAtTooManyFailures(t *testing.T) {
	w := newScene(t).newWarming(1)
	w.MaxFailures = 2
	w.start(t.Context(), "a", "b", "c")
	w.finish <- errOriginDown
	w.pace <- time.Time{}
	w.finish <- errOriginDown
	w.expect(t, warm.Tally{Total: 3, Failed: 2}, "1 of 3 keys to go: too many failures")
}

func TestWarmReportsProgressAndReleasesWhenInterrupted(t *testing.T) {
	s := newScene(t)
	var log strings.Builder
	w, report := s.newWarming(1), make(chan time.Time)
	w.Report, w.Log = report, &log
	ctx, interrupt := context.WithCancelCause(t.Context())
	w.start(ctx, "k", "b")
	<-w.started
	report <- time.Time{}
	interrupt(errors.New("interrupted"))
	w.expect(t, warm.Tally{Total: 2}, "2 of 2 keys to go: interrupted")
	s.expectLease("lease", "none")
	s.expectLease("verdict", "none")
	if want := w.tally.String() + "\n"; log.String() != want {
		t.Errorf("logged %q, want %q", &log, want)
	}
}
