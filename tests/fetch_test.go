package tests

import (
	"context"
	"errors"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/corral-cache/corral/lease/fetch"
	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/wire"
)

var errOriginDown = errors.New("origin down")

func TestFetchStoresWhatItLoads(t *testing.T) {
	for _, protocol := range wire.Protocols() {
		for _, value := range []string{"", "v\x00\r\n"} {
			s := newScene(t)
			a := s.startApp(redis.Options{Protocol: int(protocol)}, fetch.Options{})
			a.get(loads(value)).expect(value)
			a.get(mustNotLoad(t)).expect(value)
			s.expectLease("ttl", "100000")
			s.expectLease("grace", "20000")
		}
	}
}

func TestFetchAppliesGraceAndJitter(t *testing.T) {
	s := newScene(t)
	const jitter = 1000 * time.Hour
	s.startApp(redis.Options{}, fetch.Options{Grace: -1, Jitter: jitter}).get(loads("v")).expect("v")
	s.expectLease("grace", "0")
	ms, _ := strconv.Atoi(s.leaseField("ttl"))
	if added := time.Duration(ms)*time.Millisecond - fetchTTL; added <= 0 || added > jitter {
		t.Errorf("jitter added %v", added)
	}
}

func TestFetchLoadsOnceForAllCallersOfAllProcesses(t *testing.T) {
	s, slow := newScene(t), newSlowLoad(t, "v")
	here, there := s.app(), s.app()
	calls := []*fetching{here.get(slow.load)}
	<-slow.started
	for range 100 {
		calls = append(calls, here.get(mustNotLoad(t)), there.get(mustNotLoad(t)))
	}
	awaitParked(t, s.admin, 1) // One connection waits for the whole other process.
	slow.finish()
	for _, call := range calls {
		call.expect("v")
		call.value[0] = 'x' // No other caller may see this.
	}
}

func TestFetchAfterDelGetsNoEarlierLoad(t *testing.T) {
	for name, invalidate := range map[string]func(*scene, *app) error{
		"by another process": func(s *scene, _ *app) error { s.admin.Must("DEL k"); return nil },
		"by Invalidate":      func(s *scene, a *app) error { return a.Invalidate(s.t.Context(), "other", "k") },
	} {
		t.Run(name, func(t *testing.T) {
			s, old := newScene(t), newSlowLoad(t, "old")
			a := s.app()
			before := a.get(old.load)
			<-old.started
			if err := invalidate(s, a); err != nil {
				t.Fatal(err)
			}
			after := a.get(loads("new"))
			old.finish()
			before.expect("old")
			after.expect("new")
			s.admin.Expect("GET k", `"new"`)
		})
	}
}

func TestFetchAfterDelDoesNotJoinAParkedRequest(t *testing.T) {
	s := newScene(t)
	a := s.app()
	holder, token := s.hold()
	before := a.get(loads("new"))
	awaitParked(t, s.admin, 1)
	s.admin.Must("DEL k")
	after := a.get(loads("new"))
	holder.Expect("LEASE.SET k "+token+" old EX 100", "0")
	before.expect("old")
	after.expect("new")
}

func TestFetchRefreshesInTheBackground(t *testing.T) {
	s, refresh := newScene(t), newSlowLoad(t, "new")
	a := s.app()
	a.get(loads("old")).expect("old")
	s.Advance(fetchTTL + time.Second)
	a.get(refresh.load).expect("old")
	<-refresh.started
	a.get(mustNotLoad(t)).expect("old")

	go refresh.finish()
	a.Close()
	s.admin.Expect("GET k", `"new"`)
	a.get(mustNotLoad(t)).expectError(fetch.ErrClosed)
}

func TestFetchRefreshesEarly(t *testing.T) {
	s := newScene(t)
	holder, token := s.hold()
	s.Advance(4 * time.Minute) // A load so slow that a reader near the deadline is all but sure to be chosen.
	holder.Expect("LEASE.SET k "+token+" old PX 1000", "1")
	s.Advance(999 * time.Millisecond)
	a := s.app()
	fixture.Eventually(t, "a refresh", func() bool {
		value, _ := a.Fetch(t.Context(), "k", fetchTTL, loads("new"))
		return string(value) == "new"
	})
}

func TestFetchServesStaleWhileTheOriginFails(t *testing.T) {
	s := newScene(t)
	a := s.app()
	a.get(loads("old")).expect("old")
	s.Advance(fetchTTL + time.Second)
	a.get(loadFails(errOriginDown)).expect("old")
	if err := <-a.reported; !errors.Is(err, errOriginDown) {
		t.Fatalf("OnError was told %v", err)
	}
	a.get(mustNotLoad(t)).expect("old")
}

func TestFetchRemembersALoadWithNoValue(t *testing.T) {
	for name, c := range map[string]struct {
		opts         fetch.Options
		loaded, then error
	}{
		"missing row": {fetch.Options{NegativeTTL: 7 * time.Second}, fetch.ErrNotFound, fetch.ErrNotFound},
		"failure":     {fetch.Options{Backoff: 7 * time.Second}, errOriginDown, fetch.ErrBackoff},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			a := s.startApp(redis.Options{}, c.opts)
			a.get(loadFails(c.loaded)).expectError(c.loaded)
			s.Advance(7*time.Second - time.Millisecond)
			a.get(mustNotLoad(t)).expectError(c.then)
			s.Advance(time.Millisecond)
			a.get(loads("v")).expect("v")
		})
	}
}

func TestFetchLoadsAndDoesNotFillOnPass(t *testing.T) {
	s := newScene(t)
	holder, token := s.hold()
	holder.Must("LEASE.RELEASE k " + token + " PASS 1000")
	s.app().get(loads("v")).expect("v")
	s.admin.Expect("EXISTS k", "0")
}

func TestFetchOutlivesTheCallerThatStartedIt(t *testing.T) {
	s, slow := newScene(t), newSlowLoad(t, "v")
	a := s.app()
	ctx, cancel := context.WithCancel(t.Context())
	first := a.begin(ctx, "k", slow.load)
	<-slow.started
	second := a.get(mustNotLoad(t))
	cancel()
	first.expectError(context.Canceled)
	slow.finish()
	second.expect("v")
}

func TestFetchReleasesTheLeaseOfABrokenLoader(t *testing.T) {
	for symptom, misbehave := range map[string]func(*testing.T){
		"panicked: boom":      func(*testing.T) { panic("boom") },
		"ended its goroutine": func(*testing.T) { runtime.Goexit() },
		"deadline exceeded":   func(t *testing.T) { <-t.Context().Done() },
	} {
		t.Run(symptom, func(t *testing.T) {
			s, opts := newScene(t), fetch.Options{Backoff: -1}
			if symptom == "deadline exceeded" {
				opts.LoadTimeout = time.Millisecond
			}
			_, err := s.startApp(redis.Options{}, opts).Fetch(t.Context(), "k", fetchTTL, func(context.Context) ([]byte, error) {
				misbehave(t)
				return nil, nil
			})
			if err == nil || !strings.Contains(err.Error(), symptom) {
				t.Fatalf("got %v", err)
			}
			s.expectLease("lease", "none")
			s.app().get(loads("v")).expect("v")
		})
	}
}

func TestFetchExtendsTheLeaseOfALongLoad(t *testing.T) {
	s, slow := newScene(t), newSlowLoad(t, "v")
	call := s.startApp(redis.Options{}, fetch.Options{Lease: 30 * time.Millisecond}).get(slow.load)
	<-slow.started
	for range 3 {
		s.Advance(20 * time.Millisecond)
		fixture.Eventually(t, "an extension", func() bool { return s.leaseField("lease-left") == "30" })
	}
	slow.finish()
	call.expect("v")
}

func TestFetchReturnsMistakes(t *testing.T) {
	s := newScene(t)
	a := s.app()
	if _, err := a.Fetch(t.Context(), "k", 0, mustNotLoad(t)); err == nil {
		t.Error("a TTL of zero was accepted")
	}
	s.admin.Must("BF.ADD k item")
	if _, err := a.Fetch(t.Context(), "k", fetchTTL, mustNotLoad(t)); !redis.HasErrorPrefix(err, "WRONGTYPE") {
		t.Errorf("got %v for a key of another type", err)
	}
}
