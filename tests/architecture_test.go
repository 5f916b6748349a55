package tests

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const (
	modulePath = "github.com/corral-cache/corral"
	moduleRoot = ".."
)

// depths orders the top-level packages. A package may import only from its own
// tree and from those that are deeper.
var depths = map[string]int{
	"tests":    0,
	"cmd":      1,
	"server":   2,
	"commands": 3,
	"cluster":  4,
	"store":    5,
	"lease":    6,
	"bloom":    6,
	"expiry":   6,
}

func TestImportsRunOneWay(t *testing.T) {
	eachImport(t, func(file, imported string) {
		target, isOurs := strings.CutPrefix(imported, modulePath+"/")
		from, to := topLevel(file), topLevel(target)
		if isOurs && from != to && depths[to] <= depths[from] {
			t.Errorf("%s imports %s, but %s may not depend on %s", file, target, from, to)
		}
	})
}

func TestNoCgo(t *testing.T) {
	eachImport(t, func(file, imported string) {
		if imported == "C" {
			t.Errorf("%s uses cgo", file)
		}
	})
}

func TestUnsafeIsConfined(t *testing.T) {
	eachImport(t, func(file, imported string) {
		isSocketCall, _ := path.Match("server/socket*_linux.go", file)
		if imported == "unsafe" && !isSocketCall && !strings.HasPrefix(file, "store/internal/") {
			t.Errorf("%s imports unsafe", file)
		}
	})
}

func TestTopLevelIsFixed(t *testing.T) {
	tracked, err := exec.CommandContext(t.Context(), "git", "-C", moduleRoot, "ls-files", "-z").Output()
	if err != nil {
		t.Skipf("only git can tell the project's files from a user's: %v", err)
	}
	others := []string{"go.mod", "go.sum", "README.md", "CHANGELOG.md", "Makefile", "docs"}
	for file := range strings.FieldsFuncSeq(string(tracked), func(r rune) bool { return r == 0 }) {
		top := topLevel(file)
		if _, isPackage := depths[top]; !isPackage && !slices.Contains(others, top) && top[0] != '.' {
			t.Errorf("%s is outside the fixed top level", file)
		}
	}
}

func topLevel(file string) string {
	top, _, _ := strings.Cut(file, "/")
	return top
}

// eachImport reads the sources itself, since "go list" would leave out the
// files of other systems and build tags.
func eachImport(t *testing.T, visit func(file, imported string)) {
	root, visited := os.DirFS(moduleRoot), 0
	err := fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case path.Ext(file) != ".go":
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), path.Join(moduleRoot, file), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			visit(file, strings.Trim(spec.Path.Value, "\"`"))
			visited++
		}
		return nil
	})
	if err != nil || visited == 0 {
		t.Fatalf("found %d imports: %v", visited, err)
	}
}
