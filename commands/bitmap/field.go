package bitmap

// A Field is an integer in a bitmap, with its most significant bit first. It is
// up to 64 bits wide if signed, and otherwise up to 63.
type Field struct {
	Offset int64
	Width  int64
	Signed bool
}

// An Overflow says what becomes of a number that does not fit a field.
type Overflow uint8

// The policies.
const (
	Wrap Overflow = iota
	Saturate
	Fail
)

// Bytes returns the length of the shortest bitmap that holds the field.
func (f Field) Bytes() int { return int((f.Offset + f.Width + 7) >> 3) }

// Get returns the field's value.
func (f Field) Get(b []byte) int64 {
	var n int64
	for i := range f.Width {
		n <<= 1
		if Get(b, f.Offset+i) {
			n |= 1
		}
	}
	return f.wrap(n)
}

// Set stores the low bits of n in the field.
func (f Field) Set(b []byte, n int64) {
	for i := range f.Width {
		Set(b, f.Offset+i, n>>(f.Width-1-i)&1 != 0)
	}
}

// Fit returns the value that the field takes when it is set to n. As in Redis,
// a negative n is too high for an unsigned field, not too low.
func (f Field) Fit(n int64, policy Overflow) (_ int64, ok bool) {
	return f.resolve(n, f.wrap(n) != n, n < 0 && f.Signed, policy)
}

// Add returns the value that the field takes when amount is added to n, which
// fits it.
func (f Field) Add(n, amount int64, policy Overflow) (_ int64, ok bool) {
	sum := n + amount
	return f.resolve(sum, (sum < n) != (amount < 0) || f.wrap(sum) != sum, amount < 0, policy)
}

func (f Field) resolve(n int64, overflows, tooLow bool, policy Overflow) (_ int64, ok bool) {
	if !overflows || policy == Wrap {
		return f.wrap(n), true
	}
	low, high := int64(0), int64(1<<f.Width-1)
	if f.Signed {
		low = -1 << (f.Width - 1)
		high = ^low
	}
	if tooLow {
		return low, policy == Saturate
	}
	return high, policy == Saturate
}

// wrap returns the number that n's low bits stand for in the field.
func (f Field) wrap(n int64) int64 {
	spare := 64 - f.Width
	if f.Signed {
		return n << spare >> spare
	}
	return int64(uint64(n) << spare >> spare)
}
