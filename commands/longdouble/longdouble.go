// Package longdouble computes as Redis does on x86-64, in C's 80-bit long
// double. With float64, 0.1 plus 0.2 would read 0.30000000000000004.
package longdouble

import (
	"bytes"
	"math/big"
	"strings"
)

const (
	mantissaBits = 64
	// A finite number is m × 2^e with 0.5 ≤ |m| < 1 and e in this range.
	minExponent, maxExponent = -16444, 16384

	maxText  = 5<<10 - 1
	decimals = 17
)

// A Number is a long double other than NaN.
type Number struct{ f *big.Float }

// Parse reads all of text as C's strtold does. It fails for NaN, a leading
// blank, and a number that is out of range.
func Parse(text []byte) (_ Number, ok bool) {
	if len(text) > maxText {
		return Number{}, false
	}
	s := strings.ToLower(string(text))
	// big.Float knows more prefixes and exponents than C does.
	base, digits, exponentMark := 10, "0123456789.e+-", "e"
	switch unsigned := strings.TrimLeft(s, "+-"); {
	case unsigned == "inf" || unsigned == "infinity":
		f, _, err := big.ParseFloat(strings.TrimSuffix(s, "inity"), base, mantissaBits, big.ToNearestEven)
		return Number{f}, err == nil
	case strings.HasPrefix(unsigned, "0x"):
		base, digits, exponentMark = 0, "0123456789abcdefx.p+-", "p"
	}
	if strings.Trim(s, digits) != "" {
		return Number{}, false
	}
	f, _, err := big.ParseFloat(s, base, mantissaBits, big.ToNearestEven)
	if err != nil || f.IsInf() {
		return Number{}, false
	}
	if f.Sign() == 0 {
		// It may only be too small for a big.Float.
		significand, _, _ := strings.Cut(s, exponentMark)
		return Number{f}, strings.Trim(significand, "+-0x.") == ""
	}
	exponent := f.MantExp(nil)
	return Number{f}, minExponent <= exponent && exponent <= maxExponent
}

// Add returns the sum, if that is finite.
func (n Number) Add(other Number) (sum Number, finite bool) {
	if n.f.IsInf() || other.f.IsInf() {
		return Number{}, false
	}
	f := new(big.Float).Add(n.f, other.f)
	return Number{f}, f.MantExp(nil) <= maxExponent
}

// Text writes a finite number to 17 decimals, without the trailing zeros.
func (n Number) Text() []byte {
	// Below this, every decimal is 0, and working them out would be slow.
	if n.f.MantExp(nil) < -mantissaBits {
		return []byte("0")
	}
	text := bytes.TrimSuffix(bytes.TrimRight(n.f.Append(nil, 'f', decimals), "0"), []byte("."))
	if string(text) == "-0" {
		return text[1:]
	}
	return text
}
