package wire

import (
	"bufio"
	"strings"
	"testing"
)

func decode(raw string) (Value, error) {
	return Read(bufio.NewReader(strings.NewReader(raw)))
}

func TestReadKeepsExactTypes(t *testing.T) {
	for raw, want := range map[string]string{
		"+OK\r\n":                     `+OK`,
		"+two words\r\n":              `+"two words"`,
		"-ERR no\r\n":                 `-ERR no`,
		"-ERR trailing \r\n":          `-"ERR trailing "`,
		":-7\r\n":                     `-7`,
		"$2\r\nOK\r\n":                `"OK"`,
		"$5\r\n\r\n\xc3\xa9\"\r\n":    `"\r\n\xc3\xa9\""`,
		"$-1\r\n":                     `nil`,
		"*-1\r\n":                     `nil-array`,
		"_\r\n":                       `null`,
		"#t\r\n":                      `#t`,
		",1.5\r\n":                    `,1.5`,
		"=6\r\ntxt:hi\r\n":            `="txt:hi"`,
		"*2\r\n*0\r\n-ERR full\r\n":   `[[] -"ERR full"]`,
		"%1\r\n+k\r\n~1\r\n:1\r\n":    `%[+k ~[1]]`,
		">2\r\n$1\r\na\r\n$0\r\n\r\n": `>["a" ""]`,
	} {
		if got, err := decode(raw); err != nil || got.String() != want {
			t.Errorf("Read(%q) = %v, %v; want %s", raw, got, err, want)
		}
	}
}

func TestReadRefusesMalformedReplies(t *testing.T) {
	for _, raw := range []string{"", "\r\n", "+OK\n", "?\r\n", "$-2\r\n", "$1\r\nabc", "$9\r\nab\r\n", "%1\r\n:1\r\n"} {
		if got, err := decode(raw); err == nil {
			t.Errorf("Read(%q) = %v; want an error", raw, got)
		}
	}
}

func TestSortedKeepsRecordsAndPairs(t *testing.T) {
	for raw, want := range map[string]string{
		"*2\r\n:9\r\n*2\r\n+b\r\n+a\r\n": `[9 [+a +b]]`,
		"%2\r\n+b\r\n:1\r\n+a\r\n:2\r\n": `%[+a 2 +b 1]`,
	} {
		if got, err := decode(raw); err != nil || got.Sorted().String() != want {
			t.Errorf("Read(%q).Sorted() = %v, %v; want %s", raw, got.Sorted(), err, want)
		}
	}
}
