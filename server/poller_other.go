//go:build !linux

package server

import (
	"net"
	"runtime"
)

// A poller has nothing to watch on this system, where every socket is pumped.
// See poller_linux.go for its methods.
type poller struct{ bell chan struct{} }

func newPoller() (*poller, error) { return &poller{bell: make(chan struct{}, 1)}, nil }

func (*poller) adopt(netConn net.Conn, c *conn) (socket, error) {
	return newPumpedSocket(netConn, c.wake), nil
}

func (p *poller) poll(how waiting) {
	if how != noWait {
		<-p.bell
	}
}

func (*poller) yield() { runtime.Gosched() }

func (p *poller) interrupt() {
	select {
	case p.bell <- struct{}{}:
	default:
	}
}

func (*poller) close() {}
