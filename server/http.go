package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/corral-cache/corral/server/metrics"
)

const (
	httpTimeout     = 10 * time.Second
	httpFarewell    = time.Second
	httpIdleTimeout = 2 * time.Minute
)

// HTTPAddr returns where /metrics is served, or nil.
func (s *Server) HTTPAddr() net.Addr { return s.webAddr }

func (s *Server) startHTTP(address string) error {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return fmt.Errorf("http: %w", err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return fmt.Errorf("http: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", metrics.Handler(s.engine.Stats))
	s.webAddr = listener.Addr()
	s.web = &http.Server{
		Handler:      mux,
		ReadTimeout:  httpTimeout,
		WriteTimeout: httpTimeout,
		IdleTimeout:  httpIdleTimeout,
		ErrorLog:     slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	s.running.Go(func() {
		if err := s.web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.log.Error("the HTTP endpoint has stopped", "error", err)
		}
	})
	s.log.Info("serving metrics", "url", fmt.Sprintf("http://%s/metrics", s.webAddr))
	return nil
}

func (s *Server) stopHTTP() error {
	if s.web == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), httpFarewell)
	defer cancel()
	if s.web.Shutdown(ctx) != nil {
		return s.web.Close()
	}
	return nil
}
