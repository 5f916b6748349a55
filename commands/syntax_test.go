package commands

import (
	"slices"
	"testing"
)

func TestSyntaxShowsWhereTheKeysStart(t *testing.T) {
	for _, cmd := range rows() {
		first := slices.IndexFunc(parseSyntax(cmd.syntax), func(a argument) bool {
			return a.kind == "key" || a.kind == "block" && a.parts[0].kind == "key"
		})
		if first >= 0 && cmd.keys.first != len(cmd.words())+first || first < 0 && cmd.keys != (keySpec{}) {
			t.Errorf("%s: keys %+v are not those of %q", cmd.fullName, cmd.keys, cmd.syntax)
		}
	}
}
