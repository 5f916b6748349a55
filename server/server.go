// Package server assembles and runs one instance of Corral: its listeners, an
// event loop for each core, the sweeper and the HTTP endpoint. Several
// instances can run in one process.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/corral-cache/corral/commands"
	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/expiry"
)

// Options is what an instance takes from the program around it. The zero value
// of each field is a default.
type Options struct {
	Clock  expiry.Clock
	Logger *slog.Logger
	// Listeners are served beside those that the settings ask for, and are
	// closed with the server.
	Listeners []net.Listener
	// Dedicated says that the process does nothing else, so the server need not be
	// quick to give up a processor. That makes it faster when not pipelined.
	Dedicated bool
}

// A Server is a running instance.
type Server struct {
	engine    *commands.Engine
	clock     expiry.Clock
	log       *slog.Logger
	dedicated bool
	listeners []net.Listener
	loops     []*loop
	web       *http.Server // nil unless asked for
	webAddr   net.Addr

	ctx       context.Context // ends when the server starts to close
	stop      context.CancelFunc
	accepting sync.WaitGroup
	running   sync.WaitGroup // everything else
	closed    sync.Once
}

// Start listens as the settings say, and serves until [Server.Close].
func Start(settings config.Settings, options Options) (*Server, error) {
	s := &Server{clock: options.Clock, log: options.Logger, dedicated: options.Dedicated}
	if s.clock == nil {
		s.clock = expiry.SystemClock{}
	}
	if s.log == nil {
		s.log = slog.Default()
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.engine = commands.NewEngine(settings, s.clock)
	s.log = slog.New(leveledHandler{s.log.Handler(), s.engine})

	listeners, err := listen(&settings)
	s.listeners = slices.Concat(listeners, options.Listeners)
	if err == nil && len(s.listeners) == 0 {
		err = errors.New("nothing to listen on: set port and bind, or unixsocket")
	}
	if err == nil {
		err = s.startLoops()
	}
	if err == nil && settings.HTTP != "" {
		err = s.startHTTP(settings.HTTP)
	}
	if err != nil {
		return nil, errors.Join(err, s.shutDown())
	}

	s.running.Go(func() { s.engine.Run(s.ctx) })
	for _, listener := range s.listeners {
		s.accepting.Go(func() { s.accept(listener) })
		s.log.Info("ready to accept connections", "address", listener.Addr().String(), "version", commands.Version)
		if addr, ok := listener.Addr().(*net.TCPAddr); ok && !addr.IP.IsLoopback() {
			s.log.Warn("there is no password: whoever reaches this address has every key", "address", addr.String())
		}
	}
	return s, nil
}

func (s *Server) startLoops() error {
	for range runtime.GOMAXPROCS(0) {
		l, err := newLoop(s)
		if err != nil {
			return err
		}
		s.loops = append(s.loops, l)
		s.running.Go(l.run)
	}
	return nil
}

// Close stops accepting, lets the commands that are running finish and send
// their replies, closes every connection and frees the keyspace.
func (s *Server) Close() (err error) {
	s.closed.Do(func() {
		err = s.shutDown()
		s.log.Info("stopped")
	})
	return err
}

func (s *Server) shutDown() (err error) {
	s.stop()
	for _, listener := range s.listeners {
		err = errors.Join(err, listener.Close())
	}
	s.accepting.Wait()
	for _, l := range s.loops {
		l.stop()
	}
	err = errors.Join(err, s.stopHTTP())
	s.running.Wait()
	s.engine.Close()
	return err
}

// acceptRetry is the pause after a failed accept. The usual cause is a lack of
// file descriptors, which passes when a client leaves.
const acceptRetry = 100 * time.Millisecond

func (s *Server) accept(listener net.Listener) {
	for failing := false; ; {
		netConn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) || err != nil && s.ctx.Err() != nil {
			return
		}
		if err == nil {
			slices.MinFunc(s.loops, func(a, b *loop) int { return cmp.Compare(a.load.Load(), b.load.Load()) }).add(netConn)
		} else {
			if !failing {
				s.log.Warn("cannot accept connections", "error", err)
			}
			time.Sleep(acceptRetry)
		}
		failing = err != nil
	}
}

// A leveledHandler drops the records below the current loglevel setting.
type leveledHandler struct {
	slog.Handler
	engine *commands.Engine
}

func (h leveledHandler) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= h.engine.Settings().LogLevel && h.Handler.Enabled(ctx, level)
}
