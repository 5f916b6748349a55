package script

import (
	"errors"

	"github.com/corral-cache/corral/tests/internal/wire"
)

// Record runs the script on a reference server and takes its replies as the
// expected ones. A pattern is never replaced: one that does not accept the
// reply is an error. [Script.String] then gives the new source.
func (s *Script) Record(reference Target) error {
	var failures []error
	for _, c := range s.Cases {
		failures = append(failures,
			c.play(reference, wire.RESP2, recordRESP2),
			c.play(reference, wire.RESP3, recordRESP3))
	}
	return errors.Join(failures...)
}

func recordRESP2(s *step, got wire.Value, vars variables) (err error) {
	s.reply, err = s.reply.revised(got, vars)
	return err
}

func recordRESP3(s *step, got wire.Value, vars variables) (err error) {
	if s.reply.inRESP3().accepts(got, vars) {
		s.resp3 = expectation{}
		return nil
	}
	s.resp3, err = s.expected(wire.RESP3).revised(got, vars)
	return err
}

// revised returns an expectation that accepts got: e itself, if it does.
func (e expectation) revised(got wire.Value, vars variables) (expectation, error) {
	if e.accepts(got, vars) {
		return e, nil
	}
	if e.isWritten() && !isLiteral(e.pattern) {
		return e, mismatch(e, got)
	}
	source := e.normalize(got).String()
	literal, err := parseReply(source)
	return expectation{sorted: e.sorted, source: source, pattern: literal}, err
}
