// Package resp reads requests and writes replies in the Redis protocol,
// versions 2 and 3. It works on byte slices and does no I/O.
package resp

import (
	"bytes"
	"math"
)

const (
	// maxLine bounds an inline request, and a line that holds a length.
	maxLine = 64 << 10
	// argumentCost is about what an argument takes once parsed, beyond its
	// bytes. It counts towards a request's size.
	argumentCost = 64
)

// A ProtocolError is a request that cannot be read. Nor can any that follows.
type ProtocolError string

func (e ProtocolError) Error() string { return "ERR Protocol error: " + string(e) }

// Limits bounds a request, in bytes.
type Limits struct {
	Argument, Request int
}

// A Reader splits bytes into requests. It accepts what Redis accepts, and
// refuses the rest in Redis's words.
//
// It remembers how far it got in an incomplete request, so one that arrives in
// many pieces takes linear time. It allocates nothing for a length that is only
// announced.
type Reader struct {
	Limits Limits

	// Offsets count from the start of the incomplete request.
	checked  int // the arguments before this are whole
	count    int // of the arguments announced
	missing  int // of those, how many follow checked
	searched int // the line that is being read does not end before this
}

// Reset forgets the incomplete request.
func (r *Reader) Reset() { *r = Reader{Limits: r.Limits} }

// Next reads the request at the start of in. It appends the arguments to args,
// as slices of in where it can, and returns the request's size. An empty request
// has a size and no arguments.
//
// If the request is incomplete the size is 0, and the next call must pass the
// same bytes, with or without more after them.
func (r *Reader) Next(in []byte, args [][]byte) (_ [][]byte, size int, err error) {
	if len(in) == 0 {
		return args, 0, nil
	}
	if in[0] != '*' {
		return r.inline(in, args)
	}
	if r.missing > 0 {
		// Only once the request is whole is it worth reading from the start.
		if _, size, err := r.arguments(in, args, r.checked, r.count, r.missing); size == 0 {
			return args, 0, err
		}
		r.Reset()
	}
	count, at := shortLength(in, 0)
	if at == 0 {
		if count, at, err = r.length(in, 0, &countLine); at == 0 {
			return args, 0, err
		}
		if count > math.MaxInt32 {
			return args, 0, countLine.invalid
		}
	}
	r.searched = 0 // shortLength may have finished a line that lineEnd began.
	return r.arguments(in, args, at, count, count)
}

// arguments reads the last missing of a request's count arguments, from at.
func (r *Reader) arguments(in []byte, args [][]byte, at, count, missing int) (_ [][]byte, size int, err error) {
	whole := args
	for ; missing > 0; missing-- {
		length, start := shortLength(in, at)
		if start == 0 || in[at] != '$' {
			if length, start, err = r.length(in, at, &sizeLine); start == 0 {
				break
			}
		}
		if length < 0 || length > r.Limits.Argument {
			return args, 0, sizeLine.invalid
		}
		end := start + length
		if end+(count-missing)*argumentCost > r.Limits.Request {
			return args, 0, ProtocolError("request exceeds client-query-buffer-limit")
		}
		// Like Redis, this skips the two bytes after an argument unseen.
		if end+2 > len(in) {
			break
		}
		whole = append(whole, in[start:end:end])
		at = end + 2
	}
	if missing > 0 {
		r.checked, r.count, r.missing = at, count, missing
		return args, 0, err
	}
	return whole, at, nil
}

// shortLength reads the line at in[at] if it is whole and holds a marker and
// one or two digits, as nearly all do. Otherwise next is 0.
func shortLength(in []byte, at int) (length, next int) {
	if len(in)-at < 5 {
		return 0, 0
	}
	line := in[at : at+5]
	if first := line[1] - '0'; first <= 9 && line[2] == '\r' {
		return int(first), at + 4
	} else if second := line[2] - '0'; first-1 <= 8 && second <= 9 && line[3] == '\r' {
		return int(first*10 + second), at + 5
	}
	return 0, 0
}

// A lengthLine is a kind of line that holds a length.
type lengthLine struct {
	marker           byte
	tooLong, invalid ProtocolError
}

var (
	countLine = lengthLine{'*', "too big mbulk count string", "invalid multibulk length"}
	sizeLine  = lengthLine{'$', "too big bulk count string", "invalid bulk length"}
)

// length reads the line at in[at]. next is 0 if that is incomplete or bad.
func (r *Reader) length(in []byte, at int, kind *lengthLine) (length, next int, err error) {
	end, err := r.lineEnd(in, at, '\r', kind.tooLong)
	if end < 0 || end+2 > len(in) {
		return 0, 0, err
	}
	if in[at] != kind.marker {
		return 0, 0, ProtocolError("expected '" + string(kind.marker) + "', got '" + string(in[at:at+1]) + "'")
	}
	n, ok := ParseInt(in[at+1 : end])
	if !ok {
		return 0, 0, kind.invalid
	}
	return int(n), end + 2, nil
}

// lineEnd returns the offset of the byte that ends the line at in[at], or -1.
func (r *Reader) lineEnd(in []byte, at int, terminator byte, tooLong ProtocolError) (int, error) {
	from, to := max(at, r.searched), min(len(in), at+maxLine+1)
	if i := bytes.IndexByte(in[from:to], terminator); i >= 0 {
		r.searched = 0
		return from + i, nil
	}
	if to-at > maxLine {
		return -1, tooLong
	}
	r.searched = to
	return -1, nil
}

func (r *Reader) inline(in []byte, args [][]byte) (_ [][]byte, size int, err error) {
	end, err := r.lineEnd(in, 0, '\n', "too big inline request")
	if end < 0 {
		return args, 0, err
	}
	words, ok := AppendWords(args, in[:end])
	if !ok {
		return args, 0, ProtocolError("unbalanced quotes in request")
	}
	return words, end + 1, nil
}
