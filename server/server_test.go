package server

import (
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"testing"

	"go.uber.org/goleak"
)

// openFiles returns how many descriptors the process has, or 0 if the system
// does not tell.
func openFiles() int {
	files, _ := os.ReadDir("/proc/self/fd")
	return len(files)
}

func TestCloseLeavesNothingBehind(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		must(t, listen(t).Close()) // The runtime opens its own poller with the first socket.
		files := openFiles()
		t.Cleanup(func() { // This runs last, when the clients have closed their ends.
			goleak.VerifyNone(t, goleak.IgnoreAnyFunction("testing.(*T).Run"))
			if leaked := openFiles() - files; leaked > 0 {
				t.Errorf("%d descriptors were left open", leaked)
			}
		})

		f := start(t, listen(t), "client-backlog-limit", "1mb", "http", ":0")
		idle, halfway, dismissed, busy := f.connect(), f.connect(), f.connect(), f.connect()
		halfway.call("PING\r\n*2\r\n$3\r\nGET", pong)
		dismissed.call("QUIT\r\n", ok)
		parked := f.park("")
		awaitStuck := f.stick(idle)
		awaitBusy := busy.flood("INCR n\r\n")
		busy.expect(":1\r\n")
		var reading sync.WaitGroup
		reading.Go(func() { _, _ = io.Copy(io.Discard, busy) }) // It may end in a reset.

		must(t, f.Close())
		for _, c := range []*client{idle, halfway, dismissed, parked} {
			c.expectEnd()
		}
		awaitStuck()
		awaitBusy()
		reading.Wait()
	})
}

func TestTwoServersShareNothing(t *testing.T) {
	first, second := start(t, tcp(t), "http", ":0"), start(t, tcp(t), "http", ":0")
	a, b := first.connect(), second.connect()
	a.call("CLIENT ID\r\nSET k first\r\nCONFIG SET loglevel warning\r\n", ":1\r\n"+ok+ok)
	b.call("CLIENT ID\r\nSET k second NX\r\nCONFIG GET loglevel\r\n", ":1\r\n"+ok+request("loglevel", "notice"))
	must(t, first.Close())
	b.call("GET k\r\n", bulk("second"))
}

// A falteringListener fails once, as when descriptors run out.
type falteringListener struct {
	net.Listener
	failed bool
}

func (l *falteringListener) Accept() (net.Conn, error) {
	if !l.failed {
		l.failed = true
		return nil, syscall.EMFILE
	}
	return l.Listener.Accept()
}

func TestAcceptingOutlastsAnError(t *testing.T) {
	f := start(t, &falteringListener{Listener: tcp(t)})
	dial(t, f.listeners[0].Addr()).call("PING\r\n", pong)
}
