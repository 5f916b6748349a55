// Package warm lists a server's most-read keys, and loads such a list into a
// cache through a command of the user's.
package warm

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// WriteList writes one key a line. A key that a text editor could damage is
// written as a Go string literal.
func WriteList(w io.Writer, keys []string) error {
	out := bufio.NewWriter(w)
	for _, key := range keys {
		fmt.Fprintln(out, spell(key))
	}
	return out.Flush()
}

// ReadList reads what [WriteList] wrote. A byte-order mark, blank lines and
// white space around a key mean nothing.
func ReadList(r io.Reader) ([]string, error) {
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	var keys []string
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		key, ok := parseKey(line)
		if !ok {
			return nil, fmt.Errorf(`line %d: cannot read %.60q: write one key a line in UTF-8, `+
				`and quote an odd one, as in "a\tb\xff"`, i+1, line)
		}
		keys = append(keys, key)
	}
	return keys, nil
}

func spell(key string) string {
	if isPlain(key) {
		return key
	}
	return strconv.Quote(key)
}

func parseKey(line string) (key string, ok bool) {
	if isPlain(line) {
		return line, true
	}
	key, err := strconv.Unquote(line)
	return key, err == nil && line[0] == '"' && utf8.ValidString(line)
}

func isPlain(key string) bool {
	return key != "" && key[0] != '"' && key == strings.TrimSpace(key) && utf8.ValidString(key) &&
		!strings.ContainsFunc(key, func(r rune) bool { return !strconv.IsPrint(r) })
}
