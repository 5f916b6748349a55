// Package glob matches byte strings against Redis's patterns.
//
//	?       any byte
//	*       any run of bytes
//	[a-cx]  one of those bytes; [^a-cx] any other
//	\c      the byte c
package glob

// Match reports whether all of name matches pattern. Every pattern is valid.
// It takes time in proportion to the product of their lengths at worst, and no
// memory.
func Match(pattern, name []byte) bool {
	if len(name) == 0 {
		// In Redis no other pattern finds the empty key, not even "**".
		return len(pattern) == 0 || string(pattern) == "*"
	}
	// Going back to the latest star is enough: whatever an earlier one could
	// still take, that one can take instead.
	afterStar, starEnd := -1, 0
	p := 0
	for n := 0; n < len(name); {
		if p < len(pattern) && pattern[p] == '*' {
			if p++; p == len(pattern) {
				return true
			}
			afterStar, starEnd = p, n
		} else if width := matchByte(pattern[p:], name[n]); width > 0 {
			p, n = p+width, n+1
		} else if afterStar >= 0 {
			starEnd++
			p, n = afterStar, starEnd
		} else {
			return false
		}
	}
	for p < len(pattern) && pattern[p] == '*' {
		p++
	}
	return p == len(pattern)
}

// matchByte returns the width of pattern's first element if that matches c, and
// otherwise 0.
func matchByte(pattern []byte, c byte) (width int) {
	var matches bool
	switch {
	case len(pattern) == 0:
	case pattern[0] == '?':
		width, matches = 1, true
	case pattern[0] == '[':
		width, matches = matchClass(pattern, c)
	case pattern[0] == '\\' && len(pattern) > 1:
		width, matches = 2, pattern[1] == c
	default:
		width, matches = 1, pattern[0] == c
	}
	if !matches {
		return 0
	}
	return width
}

// matchClass matches c against the class at the start of pattern. One that is
// not closed ends with the pattern.
func matchClass(pattern []byte, c byte) (width int, matches bool) {
	rest := pattern[1:]
	negated := len(rest) > 0 && rest[0] == '^'
	if negated {
		rest = rest[1:]
	}
	for len(rest) > 0 && rest[0] != ']' {
		low, high, n := rest[0], rest[0], 1
		if rest[0] == '\\' && len(rest) > 1 {
			low, high, n = rest[1], rest[1], 2
		} else if len(rest) > 2 && rest[1] == '-' {
			low, high, n = min(rest[0], rest[2]), max(rest[0], rest[2]), 3
		}
		matches = matches || low <= c && c <= high
		rest = rest[n:]
	}
	return len(pattern) - max(len(rest)-1, 0), matches != negated
}
