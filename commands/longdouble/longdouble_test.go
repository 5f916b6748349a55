package longdouble_test

import (
	"strings"
	"testing"

	"github.com/corral-cache/corral/commands/longdouble"
)

func parse(t *testing.T, text string) longdouble.Number {
	t.Helper()
	n, ok := longdouble.Parse([]byte(text))
	if !ok {
		t.Fatalf("%q was refused", text)
	}
	return n
}

// The sums are those of INCRBYFLOAT in Redis 8.8 on x86-64.
func TestSums(t *testing.T) {
	for _, test := range []struct{ a, b, want string }{
		{"0.1", "0.2", "0.3"},
		{"5.0e3", "2.0E2", "5200"},
		{"+.5", "5.", "5.5"},
		{"0x1.8", "0X1p4", "17.5"},
		{"1000", "0.1", "1000.09999999999999998"},
		{"18446744073709551616", "1", "18446744073709551616"},
		{"1e20", "0", "100000000000000000000"},
		{"-0", "-0", "0"},
		{"-1e-18", "0", "0"},
		{"0x1p-16445", "0e-999999999", "0"},
	} {
		sum, finite := parse(t, test.a).Add(parse(t, test.b))
		if !finite {
			t.Errorf("%s + %s is not finite", test.a, test.b)
		} else if got := string(sum.Text()); got != test.want {
			t.Errorf("%s + %s = %s, want %s", test.a, test.b, got, test.want)
		}
	}
}

func TestSumsThatAreNotFinite(t *testing.T) {
	for _, pair := range [][2]string{{"inf", "1"}, {"1", "-Infinity"}, {"inf", "-inf"}, {"1e4932", "1e4932"}} {
		if _, finite := parse(t, pair[0]).Add(parse(t, pair[1])); finite {
			t.Errorf("%s + %s is finite", pair[0], pair[1])
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{
		"", " 1", "1 ", ".", "1e", "0x", "--1", "++inf", "nan", "1_0", "0b1", "1p5",
		"1e4933", "1e-5000", "0x1p-16446", "1e999999999", "1e-999999999", strings.Repeat("0", 5<<10),
	} {
		if _, ok := longdouble.Parse([]byte(text)); ok {
			t.Errorf("%.20q was accepted", text)
		}
	}
}
