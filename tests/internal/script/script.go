package script

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/corral-cache/corral/tests/internal/wire"
)

// arrowColumn is where replies start. It is fixed, so that adding a long
// command does not move its neighbours.
const arrowColumn = 48

// Script is one parsed file.
type Script struct {
	Path  string
	Cases []*Case
	// lines holds the whole file, comments too, for writing it back.
	lines []line
}

// Case is a run of steps that starts on an empty server.
type Case struct {
	Name  string
	steps []*step
}

// line is a line's text, less the reply if it is a command's.
type line struct {
	text    string
	command *step
}

// step either sends a command or advances the clock.
type step struct {
	position string // file:line
	text     string // as written, up to the arrow

	advance time.Duration

	connection string
	args       []argument
	reply      expectation
	resp3      expectation // unwritten where reply serves both protocols
}

// argument is a literal, or the name of a variable.
type argument struct {
	text       string
	isVariable bool
}

// Load parses every script in the given directories.
func Load(dirs ...string) ([]*Script, error) {
	var scripts []*Script
	for _, dir := range dirs {
		paths, err := filepath.Glob(filepath.Join(dir, "*.txt"))
		if err != nil {
			return nil, err
		}
		if len(paths) == 0 {
			return nil, fmt.Errorf("no scripts in %s", dir)
		}
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			script, err := Parse(path, string(source))
			if err != nil {
				return nil, err
			}
			scripts = append(scripts, script)
		}
	}
	return scripts, nil
}

// Name is the script's directory and file, as in "redis/strings".
func (s *Script) Name() string {
	dir, file := filepath.Split(s.Path)
	return filepath.Base(dir) + "/" + strings.TrimSuffix(file, filepath.Ext(file))
}

// String returns the script's source with its current replies.
func (s *Script) String() string {
	var source strings.Builder
	for _, line := range s.lines {
		command := line.command
		if command == nil || command.reply.String() == "" {
			fmt.Fprintln(&source, line.text)
			continue
		}
		fmt.Fprintf(&source, "%-*s -> %v\n", arrowColumn-1, line.text, command.reply)
		if command.resp3.isWritten() {
			fmt.Fprintf(&source, "%*s -> %v\n", arrowColumn-1, "resp3", command.resp3)
		}
	}
	return source.String()
}

// expected returns the reply that the step should get in a protocol.
func (s *step) expected(protocol wire.Protocol) expectation {
	switch {
	case protocol == wire.RESP2:
		return s.reply
	case s.resp3.isWritten():
		return s.resp3
	default:
		return s.reply.inRESP3()
	}
}
