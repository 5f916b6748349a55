package resp_test

import (
	"cmp"
	"math"
	"testing"

	"github.com/corral-cache/corral/commands/resp"
)

func TestWriterShapes(t *testing.T) {
	for _, test := range []struct {
		write        func(*resp.Writer)
		resp2, resp3 string // resp3 is empty if it is the same
	}{
		{(*resp.Writer).OK, "+OK\r\n", ""},
		{(*resp.Writer).Null, "$-1\r\n", "_\r\n"},
		{func(w *resp.Writer) { w.Status("a\r\nb") }, "+a  b\r\n", ""},
		{func(w *resp.Writer) { w.Error("ERR \xff\r\nb") }, "-ERR \xff  b\r\n", ""},
		{func(w *resp.Writer) { w.Int(math.MinInt64) }, ":-9223372036854775808\r\n", ""},
		{func(w *resp.Writer) { w.Bit(true); w.Bit(false) }, ":1\r\n:0\r\n", ""},
		{func(w *resp.Writer) { w.Bool(true); w.Bool(false) }, ":1\r\n:0\r\n", "#t\r\n#f\r\n"},
		{func(w *resp.Writer) { w.Bulk(nil) }, "$0\r\n\r\n", ""},
		{func(w *resp.Writer) { w.BulkOrNull([]byte{}) }, "$0\r\n\r\n", ""},
		{func(w *resp.Writer) { w.BulkOrNull(nil) }, "$-1\r\n", "_\r\n"},
		{func(w *resp.Writer) { w.String("a\r\n") }, "$3\r\na\r\n\r\n", ""},
		{func(w *resp.Writer) { w.Text("hi") }, "$2\r\nhi\r\n", "=6\r\ntxt:hi\r\n"},
		{func(w *resp.Writer) { w.Array(12) }, "*12\r\n", ""},
		{func(w *resp.Writer) { w.Set(2) }, "*2\r\n", "~2\r\n"},
		{func(w *resp.Writer) { w.Map(2) }, "*4\r\n", "%2\r\n"},
	} {
		for resp3, want := range map[bool]string{false: test.resp2, true: cmp.Or(test.resp3, test.resp2)} {
			w := resp.Writer{RESP3: resp3, Limit: math.MaxInt}
			if test.write(&w); string(w.Buffer) != want {
				t.Errorf("RESP3 %t: got %q, want %q", resp3, w.Buffer, want)
			}
		}
	}
}

func TestPrependPutsAHeaderBeforeItsElements(t *testing.T) {
	w := resp.Writer{Limit: math.MaxInt}
	w.OK()
	start := len(w.Buffer)
	w.String("a")
	w.Int(7)
	w.Prepend(start, func() { w.Array(2) })
	if want := "+OK\r\n*2\r\n$1\r\na\r\n:7\r\n"; string(w.Buffer) != want {
		t.Errorf("got %q, want %q", w.Buffer, want)
	}
}

func TestOverflowLastsUntilTruncate(t *testing.T) {
	for name, write := range map[string]func(*resp.Writer, string){
		"Bulk":   func(w *resp.Writer, s string) { w.Bulk([]byte(s)) },
		"String": (*resp.Writer).String,
		"Text":   (*resp.Writer).Text,
	} {
		w := resp.Writer{RESP3: true, Limit: 4}
		write(&w, "12345")
		if write(&w, "1"); !w.Overflowed || len(w.Buffer) > 0 {
			t.Errorf("%s over the limit: %+v", name, w)
		}
		w.Truncate(0)
		if write(&w, "1234"); w.Overflowed || len(w.Buffer) == 0 {
			t.Errorf("%s at the limit: %+v", name, w)
		}
	}
}
