package glob_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/corral-cache/corral/commands/glob"
)

func TestMatchAgreesWithRegexp(t *testing.T) {
	elements := []struct{ glob, regexp string }{
		{"a", "a"},
		{"b", "b"},
		{"]", `\]`},
		{"?", "."},
		{"*", ".*"},
		{"*", ".*"},
		{`\*`, `\*`},
		{`\a`, "a"},
		{"[ab]", "[ab]"},
		{"[^a]", "[^a]"},
		{"[a-c]", "[a-c]"},
		{"[c-b]", "[b-c]"},
		{`[\]*]`, `[\]*]`},
	}
	const letters = "aabbc*]"
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		var pattern, expression string
		for range random.IntN(7) {
			element := elements[random.IntN(len(elements))]
			pattern, expression = pattern+element.glob, expression+element.regexp
		}
		model := regexp.MustCompile("^" + expression + "$")
		for range 20 {
			name := make([]byte, 1+random.IntN(7))
			for i := range name {
				name[i] = letters[random.IntN(len(letters))]
			}
			if got, want := glob.Match([]byte(pattern), name), model.Match(name); got != want {
				t.Fatalf("Match(%q, %q) = %t", pattern, name, got)
			}
		}
	}
}

func TestMatchAtTheEdges(t *testing.T) {
	for _, test := range []struct {
		pattern, name string
		want          bool
	}{
		{"", "", true},
		{"*", "", true},
		{"**", "", false},
		{"?", "é", false},
		{"??", "é", true},
		{`a\`, `a\`, true},
		{"[ab", "b", true},
		{"[", "[", false},
		{"[]", "]", false},
		{"[^", "x", true},
		{"[a-]", "_", true},
		// Trying each way to share the name among the stars would never end.
		{strings.Repeat("a*", 50) + "b", strings.Repeat("a", 500), false},
	} {
		if got := glob.Match([]byte(test.pattern), []byte(test.name)); got != test.want {
			t.Errorf("Match(%q, %q) = %t", test.pattern, test.name, got)
		}
	}
}
