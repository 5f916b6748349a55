package drill

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

// eraseLine takes a terminal's cursor back to the start of an empty line.
const eraseLine = "\r\x1b[K"

// progress shows how trials are getting on: in one line that it rewrites on a
// terminal, and otherwise in a line a second.
type progress struct {
	mu       sync.Mutex
	out      io.Writer
	terminal bool
}

func newProgress(out io.Writer) *progress {
	if out == nil {
		out = io.Discard
	}
	return &progress{out: out, terminal: isTerminal(out)}
}

func isTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	if !isFile {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// follow shows status now and each second, until end is called.
func (p *progress) follow(status func() string) (end func()) {
	var following sync.WaitGroup
	ended := make(chan struct{})
	following.Go(func() {
		for tick := time.Tick(time.Second); ; {
			p.show(status())
			select {
			case <-tick:
			case <-ended:
				return
			}
		}
	})
	return func() {
		close(ended)
		following.Wait()
		if p.terminal {
			p.show("")
		}
	}
}

func (p *progress) show(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal {
		fmt.Fprint(p.out, eraseLine, line)
	} else {
		fmt.Fprintln(p.out, line)
	}
}
