package script

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/corral-cache/corral/tests/internal/wire"
)

// Target is a server to run cases on. Its data is flushed before each.
type Target struct {
	Addr string
	// Advance moves the server's clock. It is nil if that cannot be done.
	Advance func(time.Duration)
}

// Replay runs each case in each protocol as a subtest, on the server that
// target returns for it.
func Replay(t *testing.T, scripts []*Script, target func(*testing.T) Target) {
	for _, script := range scripts {
		for _, c := range script.Cases {
			for _, protocol := range wire.Protocols() {
				t.Run(fmt.Sprintf("%s/%s/%v", script.Name(), c.Name, protocol), func(t *testing.T) {
					if err := c.Run(target(t), protocol); err != nil {
						t.Errorf("\n%v", err)
					}
				})
			}
		}
	}
}

// Run replays the case and returns an error that lists every wrong reply.
func (c *Case) Run(target Target, protocol wire.Protocol) error {
	return c.play(target, protocol, func(s *step, got wire.Value, vars variables) error {
		if want := s.expected(protocol); !want.accepts(got, vars) {
			return mismatch(want, got)
		}
		return nil
	})
}

func mismatch(want expectation, got wire.Value) error {
	if !want.isWritten() {
		return errors.New(`has no reply yet: run "make record"`)
	}
	return fmt.Errorf("\n\t got %v\n\twant %s", want.normalize(got), want.source)
}

// A judge decides what becomes of a step's reply.
type judge func(s *step, got wire.Value, vars variables) error

// play goes on after a wrong reply, since the next ones help to explain it, but
// stops when a step cannot be performed.
func (c *Case) play(target Target, protocol wire.Protocol, judge judge) error {
	if err := flush(target.Addr); err != nil {
		return fmt.Errorf("emptying the server: %w", err)
	}
	p := player{target, protocol, map[string]*wire.Conn{}, variables{}}
	defer p.hangUp()

	var failures []error
	for _, s := range c.steps {
		got, err := p.perform(s)
		if err != nil {
			failures = append(failures, s.blame(err))
			break
		}
		if s.advance > 0 {
			continue
		}
		if err := judge(s, got, p.variables); err != nil {
			failures = append(failures, s.blame(err))
		}
	}
	return errors.Join(failures...)
}

func (s *step) blame(err error) error {
	return fmt.Errorf("%s: %s: %w", s.position, s.text, err)
}

func flush(addr string) error {
	conn, err := wire.Dial(addr, wire.RESP2)
	if err != nil {
		return err
	}
	defer conn.Close()
	reply, err := conn.Do("FLUSHALL")
	if err == nil && reply.Kind == wire.Error {
		return errors.New(reply.Text)
	}
	return err
}
