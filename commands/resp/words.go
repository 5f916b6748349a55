package resp

import (
	"encoding/hex"
	"strings"
)

// AppendWords splits a line as redis-cli does, and appends the words. Blanks
// separate them. A word may end in a part in double quotes, with C's escapes, or
// in single quotes, where only \' is one. ok is false if a quote is not closed,
// or not at the end of its word.
func AppendWords(words [][]byte, line []byte) (_ [][]byte, ok bool) {
	for {
		for len(line) > 0 && isSpace(line[0]) {
			line = line[1:]
		}
		if len(line) == 0 {
			return words, true
		}
		n := 0
		for n < len(line) && !endsBareWord(line[n]) {
			n++
		}
		word := line[:n:n] // Appending to it copies it.
		line = line[n:]
		if len(line) > 0 && !isSpace(line[0]) {
			if word, line, ok = appendQuoted(word, line); !ok {
				return words, false
			}
		}
		words = append(words, word)
	}
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func endsBareWord(c byte) bool {
	return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '"' || c == '\''
}

// appendQuoted appends the quoted text at the start of line to word.
func appendQuoted(word, line []byte) (_, rest []byte, ok bool) {
	quote := line[0]
	for line = line[1:]; len(line) > 0; {
		c, width := line[0], 1
		switch {
		case c == quote:
			return word, line[1:], len(line) == 1 || isSpace(line[1])
		case c != '\\' || len(line) == 1:
		case quote == '"':
			c, width = unescape(line)
		case line[1] == quote:
			c, width = quote, 2
		}
		word, line = append(word, c), line[width:]
	}
	return nil, nil, false
}

// unescape decodes the escape at the start of s.
func unescape(s []byte) (c byte, width int) {
	if s[1] == 'x' && len(s) >= 4 {
		var decoded [1]byte
		if _, err := hex.Decode(decoded[:], s[2:4]); err == nil {
			return decoded[0], 4
		}
	}
	if i := strings.IndexByte("nrtba", s[1]); i >= 0 {
		return "\n\r\t\b\a"[i], 2
	}
	return s[1], 2
}
