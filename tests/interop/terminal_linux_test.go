//go:build interop

package interop

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"golang.org/x/sys/unix"
)

// terminal is the user's side of a program on a pseudo-terminal.
type terminal struct {
	t      *testing.T
	device *os.File
	unread []byte
}

// startOnTerminal runs cmd until it exits or the test ends.
func startOnTerminal(t *testing.T, cmd *exec.Cmd) *terminal {
	t.Helper()
	user, program, err := openTerminal()
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	t.Cleanup(func() { user.Close() })

	cmd.Stdin, cmd.Stdout, cmd.Stderr = program, program, program
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	// The end of the test kills the program, so its status here means nothing.
	t.Cleanup(func() { _ = cmd.Wait() })
	return &terminal{t: t, device: user}
}

func openTerminal() (user, program *os.File, err error) {
	user, err = os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	if program, err = openFarSide(int(user.Fd())); err != nil {
		user.Close()
		return nil, nil, err
	}
	return user, program, nil
}

func openFarSide(fd int) (*os.File, error) {
	if err := unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0); err != nil {
		return nil, fmt.Errorf("unlocking the terminal: %w", err)
	}
	if err := unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 200}); err != nil {
		return nil, fmt.Errorf("sizing the terminal: %w", err)
	}
	number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	if err != nil {
		return nil, fmt.Errorf("naming the terminal: %w", err)
	}
	return os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	if _, err := term.device.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// await consumes output up to the end of the first match.
func (term *terminal) await(pattern string) {
	term.t.Helper()
	wanted, chunk := regexp.MustCompile(pattern), make([]byte, 4096)
	for {
		if match := wanted.FindIndex(term.unread); match != nil {
			term.unread = term.unread[match[1]:]
			return
		}
		n, err := term.device.Read(chunk)
		if err != nil {
			term.t.Fatalf("the program ended without printing %#q (%v); it printed\n%q", pattern, err, term.unread)
		}
		term.unread = append(term.unread, chunk[:n]...)
	}
}
