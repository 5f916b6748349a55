package tests

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/corral-cache/corral/lease/fetch"
)

const fetchTTL = 100 * time.Second

// An app is one process of an application: a client with its fetch.Cache.
type app struct {
	*fetch.Cache
	t        *testing.T
	reported chan error // what OnError was told
}

func (s *scene) startApp(clientOpts redis.Options, opts fetch.Options) *app {
	clientOpts.Addr = s.Addr
	client := redis.NewClient(&clientOpts)
	a := &app{t: s.t, reported: make(chan error, 100)}
	opts.OnError = func(_ string, err error) { a.reported <- err }
	a.Cache = fetch.New(client, opts)
	s.t.Cleanup(func() {
		a.Close()
		client.Close()
		if len(a.reported) > 0 {
			s.t.Errorf("unexpected report: %v", <-a.reported)
		}
	})
	return a
}

func (s *scene) app() *app { return s.startApp(redis.Options{}, fetch.Options{}) }

// leaseField returns one field of LEASE.INFO k.
func (s *scene) leaseField(name string) string {
	s.t.Helper()
	fields := s.admin.Must("LEASE.INFO k").Texts()
	for i := 0; i < len(fields); i += 2 {
		if fields[i] == name {
			return fields[i+1]
		}
	}
	s.t.Fatalf("LEASE.INFO has no field %s", name)
	return ""
}

func (s *scene) expectLease(name, want string) {
	s.t.Helper()
	if got := s.leaseField(name); got != want {
		s.t.Fatalf("LEASE.INFO has %s %s, want %s", name, got, want)
	}
}

// A fetching is a Fetch under way.
type fetching struct {
	t     *testing.T
	done  chan struct{}
	value []byte
	err   error
}

// watchedContext tells when someone first waits for it.
type watchedContext struct {
	context.Context
	notify func()
}

func (c watchedContext) Done() <-chan struct{} {
	c.notify()
	return c.Context.Done()
}

// begin returns once the Fetch has taken its place among the key's callers.
func (a *app) begin(ctx context.Context, key string, load fetch.Loader) *fetching {
	f, waiting := &fetching{t: a.t, done: make(chan struct{})}, make(chan struct{})
	ctx = watchedContext{ctx, sync.OnceFunc(func() { close(waiting) })}
	go func() {
		defer close(f.done)
		f.value, f.err = a.Fetch(ctx, key, fetchTTL, load)
	}()
	select {
	case <-waiting:
	case <-f.done:
	}
	return f
}

func (a *app) get(load fetch.Loader) *fetching { return a.begin(a.t.Context(), "k", load) }

func (f *fetching) expect(want string) {
	f.t.Helper()
	if <-f.done; f.err != nil || string(f.value) != want {
		f.t.Fatalf("Fetch returned %q, %v; want %q", f.value, f.err, want)
	}
}

func (f *fetching) expectError(want error) {
	f.t.Helper()
	if <-f.done; !errors.Is(f.err, want) {
		f.t.Fatalf("Fetch returned %q, %v; want the error %v", f.value, f.err, want)
	}
}

func loads(value string) fetch.Loader {
	return func(context.Context) ([]byte, error) { return []byte(value), nil }
}

func loadFails(err error) fetch.Loader {
	return func(context.Context) ([]byte, error) { return nil, err }
}

func mustNotLoad(t *testing.T) fetch.Loader {
	return func(context.Context) ([]byte, error) {
		t.Error("the origin was asked")
		return nil, errors.New("unwanted load")
	}
}

// A slowLoad is a single load that lasts until it is told to finish.
type slowLoad struct {
	load    fetch.Loader
	started chan struct{}
	finish  func()
}

func newSlowLoad(t *testing.T, value string) slowLoad {
	started := make(chan struct{})
	running, finish := context.WithCancel(t.Context())
	return slowLoad{started: started, finish: finish, load: func(ctx context.Context) ([]byte, error) {
		close(started)
		select {
		case <-running.Done():
			return []byte(value), nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}}
}
