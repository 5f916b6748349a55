package resp

import (
	"strconv"

	"github.com/tidwall/redcon"
)

// A Writer appends replies to a buffer. A caller says what a reply is, and the
// Writer picks its shape for the connection's protocol.
type Writer struct {
	Buffer []byte
	RESP3  bool

	// Limit is the length past which a string does not go into Buffer. One that
	// is left out sets Overflowed, and the reply is then of no use.
	Limit      int
	Overflowed bool
}

// Truncate drops what has been written since Buffer had this length.
func (w *Writer) Truncate(length int) { w.Buffer, w.Overflowed = w.Buffer[:length], false }

// OK writes the status OK.
func (w *Writer) OK() { w.Buffer = redcon.AppendOK(w.Buffer) }

// Status writes a line of text. Line breaks in it become blanks.
func (w *Writer) Status(s string) { w.Buffer = redcon.AppendString(w.Buffer, s) }

// Error writes an error, whose first word is its code. Line breaks in it become
// blanks.
func (w *Writer) Error(message string) { w.Buffer = redcon.AppendError(w.Buffer, message) }

// Int writes an integer.
func (w *Writer) Int(n int64) { w.Buffer = redcon.AppendInt(w.Buffer, n) }

// Bit writes the integer 1 or 0, as Redis's own commands answer yes or no.
func (w *Writer) Bit(yes bool) {
	if yes {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Bool writes a boolean, which in RESP2 is the integer 1 or 0.
func (w *Writer) Bool(yes bool) {
	switch {
	case !w.RESP3:
		w.Bit(yes)
	case yes:
		w.Buffer = append(w.Buffer, "#t\r\n"...)
	default:
		w.Buffer = append(w.Buffer, "#f\r\n"...)
	}
}

// Null writes the absence of a string.
func (w *Writer) Null() {
	if w.RESP3 {
		w.Buffer = append(w.Buffer, "_\r\n"...)
	} else {
		w.Buffer = redcon.AppendNull(w.Buffer)
	}
}

// Bulk writes a binary string.
func (w *Writer) Bulk(b []byte) {
	if w.fits(len(b)) {
		w.Buffer = redcon.AppendBulk(w.Buffer, b)
	}
}

// BulkOrNull writes b, or null if b is nil.
func (w *Writer) BulkOrNull(b []byte) {
	if b == nil {
		w.Null()
	} else {
		w.Bulk(b)
	}
}

// String is Bulk for a Go string.
func (w *Writer) String(s string) {
	if w.fits(len(s)) {
		w.Buffer = redcon.AppendBulkString(w.Buffer, s)
	}
}

// Text writes text for people to read, which in RESP3 is a verbatim string.
func (w *Writer) Text(s string) {
	if !w.RESP3 {
		w.String(s)
	} else if w.fits(len(s)) {
		const format = "txt:"
		w.header('=', len(format)+len(s))
		w.Buffer = append(append(append(w.Buffer, format...), s...), "\r\n"...)
	}
}

// Array starts an array of n elements.
func (w *Writer) Array(n int) { w.Buffer = redcon.AppendArray(w.Buffer, n) }

// Set starts a set of n elements, which in RESP2 is an array.
func (w *Writer) Set(n int) {
	if w.RESP3 {
		w.header('~', n)
	} else {
		w.Array(n)
	}
}

// Map starts a map of n pairs, which in RESP2 is a flat array.
func (w *Writer) Map(n int) {
	if w.RESP3 {
		w.header('%', n)
	} else {
		w.Array(2 * n)
	}
}

// Prepend calls write, and moves what that wrote to where Buffer had this
// length. It is for an array whose length is known only after its elements.
func (w *Writer) Prepend(length int, write func()) {
	end := len(w.Buffer)
	write()
	head := string(w.Buffer[end:])
	copy(w.Buffer[length+len(head):], w.Buffer[length:end])
	copy(w.Buffer[length:], head)
}

func (w *Writer) header(marker byte, n int) {
	w.Buffer = append(strconv.AppendInt(append(w.Buffer, marker), int64(n), 10), '\r', '\n')
}

func (w *Writer) fits(n int) bool {
	w.Overflowed = w.Overflowed || len(w.Buffer)+n > w.Limit
	return !w.Overflowed
}
