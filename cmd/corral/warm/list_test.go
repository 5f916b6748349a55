package warm

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestAnyKeySurvivesAsText(t *testing.T) {
	anyKey := rapid.OneOf(
		rapid.String(),
		rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }),
		rapid.SampledFrom([]string{"", " a", "a\r", "\ufeffa", "\xff\xfea", `"a"`, "'a'", "`a`", `a\n`, "a\u00a0"}),
	)
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOf(anyKey).Draw(t, "keys")
		var list strings.Builder
		if err := WriteList(&list, keys); err != nil {
			t.Fatal(err)
		}
		text := list.String()
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r\x1b") || strings.Count(text, "\n") != len(keys) {
			t.Fatalf("not one line of text a key: %q", text)
		}
		if got, err := ReadList(strings.NewReader(text)); err != nil || !slices.Equal(got, keys) {
			t.Fatalf("read %q, %v from %q", got, err, text)
		}
	})
}

func TestHowAListWasSavedMeansNothing(t *testing.T) {
	for name, list := range map[string]string{
		"as written":       "a b\n\"\\t\"\n",
		"no final newline": "a b\n\"\\t\"",
		"CRLF":             "a b\r\n\"\\t\"\r\n",
		"byte-order mark":  "\ufeffa b\n\"\\t\"\n",
		"blank lines":      "\n a b\t\n \r\n\"\\t\" \n\n",
		"UTF-16":           "\xff\xfea\x00 \x00b\x00\n\x00\"\x00\\\x00t\x00\"\x00",
	} {
		if got, err := ReadList(strings.NewReader(list)); err != nil || !slices.Equal(got, []string{"a b", "\t"}) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestADoubtfulLineIsRefusedByNumber(t *testing.T) {
	for _, line := range []string{`"open`, `"a" b`, `"\q"`, "a\tb", "a\rb", "caf\xe9", "\"caf\xe9\"", "`a\tb`"} {
		if keys, err := ReadList(strings.NewReader("a\n\n" + line)); err == nil || !strings.HasPrefix(err.Error(), "line 3:") {
			t.Errorf("%q: got %q, %v", line, keys, err)
		}
	}
}
