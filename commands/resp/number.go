package resp

import "math"

// ParseInt reads an integer in the one spelling that Redis accepts: no plus
// sign, blank or leading zero, and no "-0".
func ParseInt(b []byte) (n int64, ok bool) {
	const maxDigits = 19 // so the magnitude fits 64 bits
	negative := len(b) > 0 && b[0] == '-'
	if negative {
		b = b[1:]
	}
	if len(b) == 0 || len(b) > maxDigits || b[0] == '0' && (negative || len(b) > 1) {
		return 0, false
	}
	var magnitude uint64
	for _, c := range b {
		if c-'0' > 9 {
			return 0, false
		}
		magnitude = magnitude*10 + uint64(c-'0')
	}
	if negative {
		return -int64(magnitude), magnitude <= -math.MinInt64
	}
	return int64(magnitude), magnitude <= math.MaxInt64
}
