package script

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/corral-cache/corral/tests/internal/wire"
)

// wordEnd holds the bytes that end a bare word inside a reply.
const wordEnd = " ]"

var (
	unquotedError = regexp.MustCompile(`^-[A-Za-z]`)
	anyBulk       = matching{wire.Bulk, regexp.MustCompile("")}

	keywords = map[string]pattern{
		"nil":       scalar{kind: wire.NullBulk},
		"nil-array": scalar{kind: wire.NullArray},
		"null":      scalar{kind: wire.Null},
		"#t":        scalar{wire.Boolean, "t"},
		"#f":        scalar{wire.Boolean, "f"},
		"any":       anything{},
	}
)

// parseReply reads the notation that the package comment describes.
func parseReply(text string) (pattern, error) {
	if unquotedError.MatchString(text) {
		return scalar{wire.Error, text[1:]}, nil
	}
	in := &scanner{rest: text}
	reply, err := parseElement(in)
	if err == nil && in.more() {
		return nil, fmt.Errorf("%q follows the reply", in.rest)
	}
	return reply, err
}

func parseElement(in *scanner) (pattern, error) {
	switch {
	case in.accept("["):
		return parseAggregate(in, wire.Array)
	case in.accept("%["):
		return parseAggregate(in, wire.Map)
	case in.accept("~["):
		return parseAggregate(in, wire.Set)
	case in.accept(">["):
		return parseAggregate(in, wire.Push)
	case in.at(`"`), in.at("/"):
		return parseText(in, wire.Bulk)
	case in.at(`-"`), in.at("-/"):
		in.accept("-")
		return parseText(in, wire.Error)
	case in.accept("+"):
		return parseText(in, wire.Simple)
	case in.accept("="):
		return parseText(in, wire.Verbatim)
	case in.accept(","):
		return parseText(in, wire.Double)
	case in.accept("@"):
		return parseCapture(in)
	case in.accept("$"):
		return reference{in.until(wordEnd)}, nil
	default:
		return parseWord(in.until(wordEnd))
	}
}

func parseAggregate(in *scanner, kind wire.Kind) (pattern, error) {
	list := aggregate{kind: kind}
	for in.more() {
		if in.accept("]") {
			return list, nil
		}
		elem, err := parseElement(in)
		if err != nil {
			return nil, err
		}
		list.elems = append(list.elems, elem)
	}
	return nil, errors.New("a bracket is not closed")
}

func parseText(in *scanner, kind wire.Kind) (pattern, error) {
	switch {
	case in.at(`"`):
		text, err := in.quoted()
		return scalar{kind, text}, err
	case in.at("/"):
		expression, err := in.slashed()
		return matching{kind, expression}, err
	default:
		return scalar{kind, in.until(wordEnd)}, nil
	}
}

func parseCapture(in *scanner) (pattern, error) {
	name := in.until(wordEnd + "=")
	if !in.accept("=") {
		return capture{name, anyBulk}, nil
	}
	inner, err := parseElement(in)
	return capture{name, inner}, err
}

// parseWord reads a keyword, an integer or a range.
func parseWord(word string) (pattern, error) {
	if keyword, found := keywords[word]; found {
		return keyword, nil
	}
	from, to, isRange := strings.Cut(word, "..")
	low, err := strconv.ParseInt(from, 10, 64)
	high := int64(math.MaxInt64)
	if err == nil && to != "" {
		high, err = strconv.ParseInt(to, 10, 64)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%q is not a reply", word)
	case isRange:
		return interval{low, high}, nil
	default:
		return scalar{wire.Integer, word}, nil
	}
}
