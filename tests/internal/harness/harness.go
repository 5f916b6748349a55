// Package harness runs Corral inside a test's own process, where the race
// detector sees it and the test holds its clock.
package harness

import (
	"log/slog"
	"net"
	"testing"
	"time"

	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/server"
)

// Settings are values by the names that CONFIG uses.
type Settings map[string]string

// Server is a running instance whose time stands still until it is advanced.
type Server struct {
	Addr  string
	clock *expiry.ManualClock
}

// Start runs a server on loopback until the test ends.
func Start(t testing.TB, overrides Settings) *Server {
	t.Helper()
	settings := config.Default()
	set := func(name, value string) {
		if err := settings.Set(name, value); err != nil {
			t.Fatalf("setting %s to %q: %v", name, value, err)
		}
	}
	set("port", "0")
	for name, value := range overrides {
		set(name, value)
	}

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	clock := expiry.NewManualClock(time.Now())
	instance, err := server.Start(settings, server.Options{
		Clock:     clock,
		Logger:    slog.New(slog.DiscardHandler),
		Listeners: []net.Listener{listener},
	})
	if err != nil {
		listener.Close()
		t.Fatalf("starting the server: %v", err)
	}
	t.Cleanup(func() {
		if err := instance.Close(); err != nil {
			t.Errorf("closing the server: %v", err)
		}
	})
	return &Server{Addr: listener.Addr().String(), clock: clock}
}

// Advance moves the server's clock and fires the timers that fall due.
func (s *Server) Advance(d time.Duration) { s.clock.Advance(d) }
