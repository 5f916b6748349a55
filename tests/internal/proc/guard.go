package proc

import (
	"fmt"
	"os/exec"
)

// guardScript reads a PID, then waits for the end of its input. The kernel
// closes that pipe however the parent dies, even by SIGKILL or a test timeout.
// Unlike Pdeathsig, this works beyond Linux and is not tied to one thread.
const guardScript = `trap '' HUP INT TERM; read pid || exit; read _; kill -KILL "$pid"`

// StartGuarded starts cmd beside a shell that kills it if this process dies
// first. Call dismiss as soon as cmd has exited, before its PID can be reused.
func StartGuarded(cmd *exec.Cmd) (dismiss func(), err error) {
	guard := exec.Command("sh", "-c", guardScript)
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	dismiss = func() {
		// Wait can only report the kill.
		_ = guard.Process.Kill()
		_ = guard.Wait()
	}
	if err := cmd.Start(); err != nil {
		dismiss()
		return nil, err
	}
	if _, err := fmt.Fprintln(lifeline, cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		dismiss()
		return nil, fmt.Errorf("arm the guard: %w", err)
	}
	return dismiss, nil
}
