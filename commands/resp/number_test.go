package resp_test

import (
	"strconv"
	"testing"

	"github.com/corral-cache/corral/commands/resp"
)

func FuzzParseInt(f *testing.F) {
	for _, text := range []string{
		"", "-", "0", "-0", "00", "01", "+1", " 1", "1 ", "1.0", "/", ":", "7", "-42",
		"9223372036854775807", "9223372036854775808", "-9223372036854775808", "-9223372036854775809",
		"9999999999999999999", "18446744073709551617",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := strconv.ParseInt(text, 10, 64)
		canonical := err == nil && strconv.FormatInt(want, 10) == text
		if got, ok := resp.ParseInt([]byte(text)); ok != canonical || ok && got != want {
			t.Errorf("ParseInt(%q) = %d, %t, want %d, %t", text, got, ok, want, canonical)
		}
	})
}
