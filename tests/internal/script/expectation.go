package script

import (
	"strings"

	"github.com/corral-cache/corral/tests/internal/wire"
)

const sortedKeyword = "sorted"

// expectation is what stands to the right of an arrow.
type expectation struct {
	sorted  bool
	source  string
	pattern pattern // nil until the reply is recorded
	oneNull bool
}

func parseExpectation(text string) (e expectation, err error) {
	text, e.sorted = strings.CutPrefix(strings.TrimSpace(text), sortedKeyword)
	if e.source = strings.TrimSpace(text); e.source != "" {
		e.pattern, err = parseReply(e.source)
	}
	return e, err
}

func (e expectation) String() string {
	if e.sorted {
		return strings.TrimSpace(sortedKeyword + " " + e.source)
	}
	return e.source
}

func (e expectation) isWritten() bool { return e.pattern != nil }

// inRESP3 reads an expectation that was written for RESP2 as one for RESP3.
func (e expectation) inRESP3() expectation {
	e.oneNull = true
	return e
}

// normalize removes from a reply the order that e does not care about.
func (e expectation) normalize(got wire.Value) wire.Value {
	if e.sorted {
		return got.Sorted()
	}
	return got
}

// accepts reports whether got is as expected, and stores its captures in vars.
func (e expectation) accepts(got wire.Value, vars variables) bool {
	return e.isWritten() && e.pattern.matches(e.normalize(got), environment{vars, e.oneNull})
}
