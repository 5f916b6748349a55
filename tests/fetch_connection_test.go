package tests

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/corral-cache/corral/lease/fetch"
	"github.com/corral-cache/corral/tests/internal/fixture"
)

// A tappedConn passes what it writes and reads through functions that may
// change the bytes or break the connection.
type tappedConn struct {
	*net.TCPConn
	onWrite, onRead func([]byte) error
}

func (c tappedConn) Write(p []byte) (int, error) {
	if err := c.onWrite(p); err != nil {
		return 0, err
	}
	return c.TCPConn.Write(p)
}

func (c tappedConn) Read(p []byte) (int, error) {
	n, err := c.TCPConn.Read(p)
	if broken := c.onRead(p[:n]); broken != nil {
		_ = c.CloseRead() // Every later read must fail too.
		return 0, broken
	}
	return n, err
}

func untapped([]byte) error { return nil }

func tapped(onWrite, onRead func([]byte) error) redis.Options {
	return redis.Options{Dialer: func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		return tappedConn{conn.(*net.TCPConn), onWrite, onRead}, nil
	}}
}

func TestFetchKeepsItsTokenWhenTheReplyIsLost(t *testing.T) {
	var grants atomic.Int32
	loseFirstGrant := func(reply []byte) error {
		if bytes.Contains(reply, []byte("+miss")) && grants.Add(1) == 1 {
			return io.EOF
		}
		return nil
	}
	s := newScene(t)
	s.startApp(tapped(untapped, loseFirstGrant), fetch.Options{}).get(loads("v")).expect("v")
	s.admin.Expect("GET k", `"v"`)
	if grants.Load() != 2 {
		t.Errorf("the token was sent %d times, want twice", grants.Load())
	}
}

func TestFetchWaitsForLessThanTheReadTimeout(t *testing.T) {
	var halved atomic.Bool
	client := tapped(func(request []byte) error {
		if bytes.Contains(request, []byte("WAIT\r\n$5\r\n30000\r\n")) {
			halved.Store(true)
		}
		return nil
	}, untapped)
	client.ReadTimeout = time.Minute

	s := newScene(t)
	token := tokenOf(t, s.admin.Must("LEASE.GET k LEASE 3600000"))
	call := s.startApp(client, fetch.Options{Wait: time.Hour}).get(mustNotLoad(t))
	awaitParked(t, s.admin, 1)
	s.Advance(30 * time.Second) // The wait ends, and the Fetch does not.
	s.admin.Must("LEASE.SET k " + token + " v EX 100")
	call.expect("v")
	if !halved.Load() {
		t.Error("WAIT was not half the read timeout")
	}
}

func TestFetchLeavesConnectionsForItsFills(t *testing.T) {
	for _, poolSize := range []int{1, 4} {
		s, slow := newScene(t), newSlowLoad(t, "v")
		a := s.startApp(redis.Options{PoolSize: poolSize, ReadTimeout: time.Hour}, fetch.Options{})
		filling := a.get(slow.load)
		<-slow.started
		waiting := map[string]*fetching{}
		for i := range 3 * poolSize {
			key := "held" + strconv.Itoa(i)
			s.admin.Must("LEASE.GET " + key)
			waiting[key] = a.begin(t.Context(), key, mustNotLoad(t))
		}
		awaitParked(t, s.admin, poolSize/2)

		slow.finish()
		filling.expect("v")
		s.admin.Expect("GET k", `"v"`)
		for key := range waiting {
			s.admin.Must("SET " + key + " " + key)
		}
		for key, call := range waiting {
			call.expect(key)
		}
	}
}

func TestFetchLoadsDirectlyDuringAnOutage(t *testing.T) {
	var (
		down   atomic.Bool
		asked  atomic.Int32
		errCut = errors.New("cable cut")
	)
	s := newScene(t)
	a := s.startApp(tapped(func(request []byte) error {
		asked.Add(int32(bytes.Count(request, []byte("LEASE.GET"))))
		if down.Load() {
			return errCut
		}
		return nil
	}, untapped), fetch.Options{})
	a.get(loads("cached")).expect("cached")

	down.Store(true)
	slow := newSlowLoad(t, "old")
	first := a.get(slow.load)
	<-slow.started
	if err := <-a.reported; !errors.Is(err, errCut) {
		t.Fatalf("OnError was told %v", err)
	}
	askedBefore := asked.Load()
	// Later callers share one load, but not the one that began before they came.
	second, third := a.get(loads("new")), a.get(mustNotLoad(t))
	slow.finish()
	first.expect("old")
	second.expect("new")
	third.expect("new")
	if asked.Load() != askedBefore {
		t.Error("fetches went on trying a server that is down")
	}
	if err := a.Invalidate(t.Context(), "k"); !errors.Is(err, errCut) {
		t.Errorf("Invalidate returned %v", err)
	}

	down.Store(false)
	fixture.Eventually(t, "the cache to be used again", func() bool {
		value, _ := a.Fetch(t.Context(), "k", fetchTTL, loads("direct"))
		return string(value) == "cached"
	})
}

func TestFetchLetsOthersPassWhenItsFillIsRefused(t *testing.T) {
	spoilFill := func(request []byte) error {
		if i := bytes.Index(request, []byte("GRACE")); i >= 0 {
			request[i] = 'T'
		}
		return nil
	}
	s := newScene(t)
	a := s.startApp(tapped(spoilFill, untapped), fetch.Options{})
	a.get(loads("v")).expect("v")
	if err := <-a.reported; !redis.HasErrorPrefix(err, "LEASE.SET has no option") {
		t.Errorf("OnError was told %v", err)
	}
	s.expectLease("verdict", "pass")
}
