package warm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/corral-cache/corral/lease/fetch"
)

const (
	// KeyVariable holds the key in a loader's environment. As an argument, a key
	// could pass for an option or for part of a script.
	KeyVariable = "CORRAL_KEY"
	// ExitNotFound is the exit status for "no such row". Common tools give it no
	// meaning, so a failure is not taken for it.
	ExitNotFound = 44

	// pipePatience bounds the wait for output that a loader's child holds open.
	pipePatience = time.Second
)

// A Loader runs a program that prints the value of one key.
type Loader struct {
	Command     []string
	KeyOnStdin  bool // in place of KeyVariable
	TrimNewline bool

	running sync.RWMutex // read-locked for each process
}

// Load runs the program, and kills it with its children if ctx ends first.
func (l *Loader) Load(ctx context.Context, key string) ([]byte, error) {
	l.running.RLock()
	defer l.running.RUnlock()

	cmd := exec.CommandContext(ctx, l.Command[0], l.Command[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = pipePatience
	switch {
	case l.KeyOnStdin:
		cmd.Stdin = strings.NewReader(key)
	case strings.Contains(key, "\x00"):
		return nil, fmt.Errorf("%s cannot hold a NUL byte: use --key-on-stdin", KeyVariable)
	default:
		cmd.Env = append(os.Environ(), KeyVariable+"="+key)
	}

	value, err := cmd.Output()
	if err != nil {
		return nil, explain(err)
	}
	if line, found := bytes.CutSuffix(value, []byte("\n")); found && l.TrimNewline {
		value = bytes.TrimSuffix(line, []byte("\r"))
	}
	return value, nil
}

// Wait returns once the processes of cancelled loads have ended.
func (l *Loader) Wait() {
	l.running.Lock()
	defer l.running.Unlock()
}

func explain(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if exit.ExitCode() == ExitNotFound {
			return fetch.ErrNotFound
		}
		if complaint := bytes.TrimSpace(exit.Stderr); len(complaint) > 0 {
			return fmt.Errorf("loader: %w: %s", err, complaint)
		}
	}
	return fmt.Errorf("loader: %w", err)
}
