package script

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// scanner consumes one line from the left.
type scanner struct {
	rest string
}

// more skips blanks and reports whether anything is left.
func (s *scanner) more() bool {
	s.rest = strings.TrimLeft(s.rest, " ")
	return s.rest != ""
}

func (s *scanner) at(prefix string) bool {
	return strings.HasPrefix(s.rest, prefix)
}

// accept consumes prefix if it comes next.
func (s *scanner) accept(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// until consumes up to the first of the delimiters, or to the end.
func (s *scanner) until(delimiters string) string {
	end := strings.IndexAny(s.rest, delimiters)
	if end < 0 {
		end = len(s.rest)
	}
	word := s.rest[:end]
	s.rest = s.rest[end:]
	return word
}

// quoted consumes a Go string literal.
func (s *scanner) quoted() (string, error) {
	literal, err := strconv.QuotedPrefix(s.rest)
	if err != nil {
		return "", fmt.Errorf("bad string literal at %s", s.rest)
	}
	s.accept(literal)
	return strconv.Unquote(literal)
}

var betweenSlashes = regexp.MustCompile(`^/((?:[^/\\]|\\.)*)/`)

// slashed consumes a regular expression between slashes.
func (s *scanner) slashed() (*regexp.Regexp, error) {
	found := betweenSlashes.FindStringSubmatch(s.rest)
	if found == nil {
		return nil, fmt.Errorf("unterminated regular expression at %s", s.rest)
	}
	s.accept(found[0])
	return regexp.Compile(found[1])
}
