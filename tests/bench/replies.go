package main

import (
	"bytes"
	"fmt"
	"strconv"
)

// A marker tells the intended reply from a cheaper one, such as a miss: line
// must occur count times among a reply's RESP2 type lines. The zero marker
// accepts any reply but an error.
type marker struct {
	line  string
	count int
}

// A replyCounter counts and checks RESP2 replies that arrive in arbitrary
// pieces. It steps over bulk strings without looking at them.
type replyCounter struct {
	want    marker
	partial []byte // the start of a line that the last piece cut short
	skip    int    // bytes left of a bulk string and its CRLF
	open    int    // values left of the current reply
	marks   int    // marker lines in the current reply
}

// feed consumes the next piece and returns how many replies it completes.
func (c *replyCounter) feed(p []byte) (replies int, err error) {
	for len(p) > 0 {
		if c.skip > 0 {
			n := min(c.skip, len(p))
			c.skip -= n
			p = p[n:]
		} else {
			end := bytes.IndexByte(p, '\n') + 1
			if end == 0 {
				c.partial = append(c.partial, p...)
				break
			}
			line := p[:end]
			p = p[end:]
			if len(c.partial) > 0 {
				c.partial = append(c.partial, line...)
				line, c.partial = c.partial, c.partial[:0]
			}
			if err := c.readLine(line); err != nil {
				return replies, err
			}
		}
		if c.skip == 0 && c.open == 0 {
			if c.marks != c.want.count {
				return replies, fmt.Errorf("a reply has %d of %q, want %d", c.marks, c.want.line, c.want.count)
			}
			c.marks = 0
			replies++
		}
	}
	return replies, nil
}

// readLine accounts for the line that begins a value.
func (c *replyCounter) readLine(raw []byte) error {
	if len(raw) < len("+\r\n") || raw[len(raw)-2] != '\r' {
		return fmt.Errorf("malformed reply %q", raw)
	}
	line := raw[:len(raw)-2]
	if string(line) == c.want.line {
		c.marks++
	}
	c.open = max(c.open-1, 0)

	switch line[0] {
	case '+', ':':
	case '-':
		return fmt.Errorf("error reply %q", line[1:])
	case '$', '*':
		n, err := strconv.Atoi(string(line[1:]))
		switch {
		case err != nil:
			return fmt.Errorf("malformed reply %q", raw)
		case n < 0: // nil
		case line[0] == '$':
			c.skip = n + len("\r\n")
		default:
			c.open += n
		}
	default:
		return fmt.Errorf("malformed reply %q", raw)
	}
	return nil
}
