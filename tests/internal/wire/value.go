// Package wire is a RESP2 and RESP3 client that hides nothing. Ordinary clients
// fold simple and bulk strings, or the three nulls, into one Go type; a test of
// compatibility has to tell them apart. It shares no code with the server, so
// that one mistake cannot cancel another.
package wire

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Kind is the type of a reply on the wire.
type Kind int

// The kinds up to NullArray are RESP2's; the rest exist only in RESP3.
const (
	Simple Kind = iota + 1
	Error
	Integer
	Bulk
	Array
	NullBulk
	NullArray
	Null
	Boolean
	Double
	Verbatim
	Map
	Set
	Push
)

// IsAggregate reports whether replies of this kind hold other replies.
func (k Kind) IsAggregate() bool {
	return k == Array || k == Map || k == Set || k == Push
}

// Value is one reply.
type Value struct {
	Kind Kind
	// Text is a scalar's payload as it was sent, for numbers too.
	Text string
	// Elems are an aggregate's elements. A map's keys and values alternate.
	Elems []Value
}

// Int returns the number in an integer reply, and whether v is one.
func (v Value) Int() (int64, bool) {
	n, err := strconv.ParseInt(v.Text, 10, 64)
	return n, v.Kind == Integer && err == nil
}

// Texts returns the payload of each element.
func (v Value) Texts() []string {
	texts := make([]string, len(v.Elems))
	for i, elem := range v.Elems {
		texts[i] = elem.Text
	}
	return texts
}

var (
	plainWord     = regexp.MustCompile(`^[A-Za-z][\w@.|-]*$|^@\w+$`)
	plainSentence = regexp.MustCompile(`^[A-Za-z][ -~]*[!-~]$`)
)

// String renders v in the notation of package script. Two replies render alike
// only if they were alike on the wire.
func (v Value) String() string {
	if v.Kind == Error && plainSentence.MatchString(v.Text) {
		return "-" + v.Text
	}
	return v.element()
}

// element is String for a place where more may follow on the line.
func (v Value) element() string {
	switch v.Kind {
	case Simple:
		if plainWord.MatchString(v.Text) {
			return "+" + v.Text
		}
		return "+" + Quote(v.Text)
	case Error:
		return "-" + Quote(v.Text)
	case Integer:
		return v.Text
	case Bulk:
		return Quote(v.Text)
	case NullBulk:
		return "nil"
	case NullArray:
		return "nil-array"
	case Null:
		return "null"
	case Boolean:
		return "#" + v.Text
	case Double:
		return "," + v.Text
	case Verbatim:
		return "=" + Quote(v.Text)
	case Array:
		return v.bracketed()
	case Map:
		return "%" + v.bracketed()
	case Set:
		return "~" + v.bracketed()
	case Push:
		return ">" + v.bracketed()
	default:
		return "(no reply)"
	}
}

func (v Value) bracketed() string {
	elems := make([]string, len(v.Elems))
	for i, elem := range v.Elems {
		elems[i] = elem.element()
	}
	return "[" + strings.Join(elems, " ") + "]"
}

// Quote returns s as a Go string literal. Unlike [strconv.Quote] it never reads
// bytes as UTF-8, which would disguise a bitmap.
func Quote(s string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\':
			quoted = append(quoted, '\\', c)
		case c == '\r':
			quoted = append(quoted, `\r`...)
		case c == '\n':
			quoted = append(quoted, `\n`...)
		case c < ' ' || c > '~':
			quoted = fmt.Appendf(quoted, `\x%02x`, c)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
