package wire

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

var kindOfPrefix = map[byte]Kind{
	'+': Simple, '-': Error, ':': Integer, '$': Bulk, '*': Array,
	'_': Null, '#': Boolean, ',': Double, '=': Verbatim,
	'%': Map, '~': Set, '>': Push,
}

// Read decodes one reply.
func Read(r *bufio.Reader) (Value, error) {
	raw, err := r.ReadString('\n')
	if err != nil {
		return Value{}, err
	}
	line, terminated := strings.CutSuffix(raw, "\r\n")
	kind, known := kindOfPrefix[raw[0]]
	if !terminated || !known {
		return Value{}, fmt.Errorf("malformed reply %q", raw)
	}
	switch {
	case line == "$-1":
		return Value{Kind: NullBulk}, nil
	case line == "*-1":
		return Value{Kind: NullArray}, nil
	case kind != Bulk && kind != Verbatim && !kind.IsAggregate():
		return Value{Kind: kind, Text: line[1:]}, nil
	}

	length, err := strconv.ParseUint(line[1:], 10, 30)
	if err != nil {
		return Value{}, fmt.Errorf("malformed length in reply %q", raw)
	}
	if kind.IsAggregate() {
		return readAggregate(r, kind, int(length))
	}
	return readString(r, kind, int(length))
}

func readString(r *bufio.Reader, kind Kind, length int) (Value, error) {
	payload := make([]byte, length+len("\r\n"))
	if _, err := io.ReadFull(r, payload); err != nil {
		return Value{}, err
	}
	text, terminated := strings.CutSuffix(string(payload), "\r\n")
	if !terminated {
		return Value{}, fmt.Errorf("string of %d bytes is not followed by CRLF", length)
	}
	return Value{Kind: kind, Text: text}, nil
}

func readAggregate(r *bufio.Reader, kind Kind, length int) (Value, error) {
	if kind == Map {
		length *= 2
	}
	aggregate := Value{Kind: kind}
	for range length {
		elem, err := Read(r)
		if err != nil {
			return Value{}, err
		}
		aggregate.Elems = append(aggregate.Elems, elem)
	}
	return aggregate, nil
}
