package script

import (
	"regexp"

	"github.com/corral-cache/corral/tests/internal/wire"
)

// A pattern accepts some replies.
type pattern interface {
	matches(got wire.Value, env environment) bool
}

// variables holds the replies that a case has captured, by name.
type variables map[string]wire.Value

// environment is what a match depends on besides the reply.
type environment struct {
	variables variables
	// oneNull has both of RESP2's nulls stand for RESP3's.
	oneNull bool
}

type scalar struct {
	kind wire.Kind
	text string
}

func (p scalar) matches(got wire.Value, env environment) bool {
	if env.oneNull && (p.kind == wire.NullBulk || p.kind == wire.NullArray) {
		return got.Kind == wire.Null
	}
	return got.Kind == p.kind && got.Text == p.text
}

type aggregate struct {
	kind  wire.Kind
	elems []pattern
}

func (p aggregate) matches(got wire.Value, env environment) bool {
	if got.Kind != p.kind || len(got.Elems) != len(p.elems) {
		return false
	}
	for i, elem := range p.elems {
		if !elem.matches(got.Elems[i], env) {
			return false
		}
	}
	return true
}

type interval struct {
	low, high int64
}

func (p interval) matches(got wire.Value, _ environment) bool {
	n, isInteger := got.Int()
	return isInteger && p.low <= n && n <= p.high
}

type matching struct {
	kind       wire.Kind
	expression *regexp.Regexp
}

func (p matching) matches(got wire.Value, _ environment) bool {
	return got.Kind == p.kind && p.expression.MatchString(got.Text)
}

type anything struct{}

func (anything) matches(wire.Value, environment) bool { return true }

type capture struct {
	name  string
	inner pattern
}

func (p capture) matches(got wire.Value, env environment) bool {
	env.variables[p.name] = got
	return p.inner.matches(got, env)
}

type reference struct {
	name string
}

func (p reference) matches(got wire.Value, env environment) bool {
	return env.variables[p.name].String() == got.String()
}

// isLiteral reports whether p accepts exactly one reply, as a recorded one does.
func isLiteral(p pattern) bool {
	switch p := p.(type) {
	case scalar:
		return true
	case aggregate:
		for _, elem := range p.elems {
			if !isLiteral(elem) {
				return false
			}
		}
		return true
	default:
		return false
	}
}
