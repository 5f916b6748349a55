package server

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/expiry"
)

const (
	mebibyte = 1 << 20
	// patience only ends a test that would otherwise hang.
	patience = 30 * time.Second

	ok   = "+OK\r\n"
	pong = "+PONG\r\n"
)

// A transport opens a listener whose connections are of one kind.
type transport func(*testing.T) net.Listener

func tcp(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return listener
}

func unixSocket(t *testing.T) net.Listener {
	listener, err := net.Listen("unix", socketPath(t))
	must(t, err)
	return listener
}

func wrapped(t *testing.T) net.Listener { return wrappingListener{tcp(t)} }

// A wrappingListener hides its connections' type, as TLS does, so they are pumped.
type wrappingListener struct{ net.Listener }

func (l wrappingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return struct{ halfCloser }{conn.(halfCloser)}, nil
}

type halfCloser interface {
	net.Conn
	CloseWrite() error
}

func overEachTransport(t *testing.T, test func(*testing.T, transport)) {
	t.Run("tcp", func(t *testing.T) { test(t, tcp) })
	t.Run("unix", func(t *testing.T) { test(t, unixSocket) })
	t.Run("pumped", func(t *testing.T) { test(t, wrapped) })
}

func socketPath(t *testing.T) string {
	dir, err := os.MkdirTemp("", "corral") //nolint:usetesting // That path can be too long for a socket.
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return filepath.Join(dir, "socket")
}

// A fixture is a server with a clock that its test moves.
type fixture struct {
	*Server
	t    *testing.T
	time *expiry.ManualClock
}

// tryStart starts a server with no port, unless settings, which holds names and
// values in turn, gives it one.
func tryStart(t *testing.T, listeners []net.Listener, settings ...string) (*fixture, error) {
	t.Helper()
	s := config.Default()
	s.Port = 0
	for pair := range slices.Chunk(settings, 2) {
		must(t, s.Set(pair[0], pair[1]))
	}
	clock := expiry.NewManualClock(time.Unix(1_700_000_000, 0))
	server, err := Start(s, Options{Clock: clock, Logger: slog.New(slog.DiscardHandler), Listeners: listeners})
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { must(t, server.Close()) })
	return &fixture{server, t, clock}, nil
}

// start is tryStart for a server that must start. listener may be nil.
func start(t *testing.T, listener net.Listener, settings ...string) *fixture {
	t.Helper()
	var listeners []net.Listener
	if listener != nil {
		listeners = append(listeners, listener)
	}
	f, err := tryStart(t, listeners, settings...)
	must(t, err)
	return f
}

// connect returns a client that the server has taken on.
func (f *fixture) connect() *client {
	f.t.Helper()
	c := dial(f.t, f.listeners[0].Addr())
	c.call("PING\r\n", pong)
	return c
}

func (f *fixture) connected() int64 { return f.engine.Stats().Clients.Connected }

func (f *fixture) awaitParked(n int64) {
	f.t.Helper()
	eventually(f.t, fmt.Sprint(n, " parked clients"), func() bool { return f.engine.Stats().Clients.Parked == n })
}

// park returns a client that waits for the key k. It has sent more after that request.
func (f *fixture) park(more string) *client {
	f.t.Helper()
	parked := f.engine.Stats().Clients.Parked
	f.connect().call(request("LEASE.GET", "k", "LEASE", "60000"), "*4\r\n+miss\r\n")
	c := f.connect()
	c.send(request("LEASE.GET", "k", "WAIT", "5000") + more)
	f.awaitParked(parked + 1)
	return c
}

// A client sends and expects exact bytes.
type client struct {
	halfCloser
	t       *testing.T
	replies *bufio.Reader
}

func dial(t *testing.T, addr net.Addr) *client {
	t.Helper()
	conn, err := net.Dial(addr.Network(), addr.String())
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	must(t, conn.SetDeadline(time.Now().Add(patience)))
	return &client{conn.(halfCloser), t, bufio.NewReader(conn)}
}

func (c *client) send(requests string) {
	c.t.Helper()
	_, err := io.WriteString(c, requests)
	must(c.t, err)
}

func (c *client) expect(want string) {
	c.t.Helper()
	got := make([]byte, len(want))
	if n, err := io.ReadFull(c.replies, got); string(got[:n]) != want {
		c.t.Fatalf("got %d bytes, %.100q, and error %v; want %d bytes, %.100q", n, got[:n], err, len(want), want)
	}
}

func (c *client) call(requests, want string) {
	c.t.Helper()
	c.send(requests)
	c.expect(want)
}

func (c *client) line() string {
	c.t.Helper()
	line, err := c.replies.ReadString('\n')
	must(c.t, err)
	return strings.TrimSuffix(line, "\r\n")
}

// expectEnd expects an orderly end, with nothing before it.
func (c *client) expectEnd() {
	c.t.Helper()
	if rest, err := io.ReadAll(c.replies); len(rest) > 0 || err != nil {
		c.t.Fatalf("got %.100q and error %v, want the end", rest, err)
	}
}

// backlog returns the bytes that the server holds for the client with this name.
func (c *client) backlog(name string) (requests, replies int) {
	c.t.Helper()
	c.call("CLIENT LIST\r\n", "$")
	c.line()
	for line := c.line(); line != ""; line = c.line() {
		if strings.Contains(line, " name="+name+" ") {
			requests, replies = c.field(line, "qbuf"), c.field(line, "omem")
		}
	}
	return requests, replies
}

func (c *client) field(line, name string) int {
	c.t.Helper()
	_, value, _ := strings.Cut(line, " "+name+"=")
	value, _, _ = strings.Cut(value, " ")
	n, err := strconv.Atoi(value)
	must(c.t, err)
	return n
}

// flood sends requests over and over, and reads nothing. The function that it
// returns waits for the server to cut the client off.
func (c *client) flood(requests string) (awaitCutOff func()) {
	ended := make(chan error, 1)
	go func() {
		for block := []byte(strings.Repeat(requests, 1000)); ; {
			if _, err := c.Write(block); err != nil {
				ended <- err
				return
			}
		}
	}()
	return func() {
		c.t.Helper()
		if err := <-ended; errors.Is(err, os.ErrDeadlineExceeded) {
			c.t.Fatal("the connection was never closed")
		}
	}
}

func request(args ...string) string {
	encoded := fmt.Sprintf("*%d\r\n", len(args))
	for _, arg := range args {
		encoded += bulk(arg)
	}
	return encoded
}

func bulk(s string) string { return "$" + strconv.Itoa(len(s)) + "\r\n" + s + "\r\n" }

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
