package server

import (
	"encoding/binary"
	"errors"
	"net"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	readEvents = unix.EPOLLIN | unix.EPOLLRDHUP | unix.EPOLLET
	endEvents  = unix.EPOLLRDHUP | unix.EPOLLHUP | unix.EPOLLERR
)

// A poller tells a loop which of its sockets are ready.
//
// Its epoll set is itself watched by the runtime's, so that a loop can also wait
// as a parked goroutine.
type poller struct {
	file    *os.File
	raw     syscall.RawConn
	epoll   int
	bell    int             // an eventfd in the set, for interrupt
	ring    []byte          // what interrupt adds to its count
	sockets []*polledSocket // by descriptor
	events  [256]unix.EpollEvent

	rung bool // yield has rung the bell, and not yet been woken
	// These are bound once, since binding a method allocates.
	collectFunc, ringOnceFunc func(uintptr) bool
}

func newPoller() (*poller, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	bell, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err != nil {
		unix.Close(epoll)
		return nil, os.NewSyscallError("eventfd", err)
	}
	// os.NewFile has the runtime watch a descriptor only if that is non-blocking.
	err = unix.SetNonblock(epoll, true)
	p := &poller{epoll: epoll, bell: bell, ring: binary.NativeEndian.AppendUint64(nil, 1), file: os.NewFile(uintptr(epoll), "epoll")}
	p.collectFunc, p.ringOnceFunc = p.collect, p.ringOnce
	if err == nil {
		p.raw, err = p.file.SyscallConn()
	}
	// A deadline can be set only on a file that is being watched.
	if err = errors.Join(err, p.file.SetDeadline(time.Time{}), p.control(unix.EPOLL_CTL_ADD, bell, readEvents)); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *poller) control(op, fd int, events uint32) error {
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(p.epoll, op, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)}))
}

// adopt makes c's socket from netConn, which it takes over.
func (p *poller) adopt(netConn net.Conn, c *conn) (socket, error) {
	switch netConn.(type) {
	case *net.TCPConn, *net.UnixConn:
	default:
		return newPumpedSocket(netConn, c.wake), nil // It may transform the bytes.
	}
	// Only a copy of the descriptor is kept, or the runtime would poll it too.
	defer netConn.Close()
	fd, err := duplicate(netConn.(syscall.Conn))
	if err != nil {
		return nil, err
	}
	if err := p.control(unix.EPOLL_CTL_ADD, fd, readEvents); err != nil {
		unix.Close(fd)
		return nil, err
	}
	if missing := fd + 1 - len(p.sockets); missing > 0 {
		p.sockets = append(p.sockets, make([]*polledSocket, missing)...)
	}
	p.sockets[fd] = &polledSocket{number: fd, conn: c, poller: p}
	return p.sockets[fd], nil
}

func duplicate(conn syscall.Conn) (fd int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	if err := raw.Control(func(original uintptr) { fd, err = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) }); err != nil {
		return 0, err
	}
	return fd, os.NewSyscallError("fcntl", err)
}

// poll schedules the connections whose sockets have become ready. Unless it is
// not to wait, it returns only after an event or an interrupt.
func (p *poller) poll(how waiting) {
	switch how {
	case noWait:
		p.collect(uintptr(p.epoll))
	case waitInRuntime:
		p.wait(p.collectFunc)
	case waitInKernel:
		n, err := unix.EpollWait(p.epoll, p.events[:], -1)
		if err == nil {
			p.schedule(p.events[:n])
		} else if !errors.Is(err, unix.EINTR) {
			panic(os.NewSyscallError("epoll_wait", err)) // Any other is a wrong argument.
		}
	}
}

// yield lets the runtime run other goroutines, also those that wait for the
// network, which it would not look at after runtime.Gosched.
func (p *poller) yield() { p.wait(p.ringOnceFunc) }

func (p *poller) ringOnce(uintptr) (done bool) {
	if p.rung = !p.rung; p.rung {
		p.interrupt()
	}
	return !p.rung
}

// wait calls done, and again after each event, until it reports true.
func (p *poller) wait(done func(uintptr) bool) {
	if err := p.raw.Read(done); err != nil {
		panic(err) // The set is open and has no deadline.
	}
}

// collect is poll without the waiting. It reports whether there was any event.
func (p *poller) collect(epoll uintptr) bool {
	n := pollNow(epoll, p.events[:])
	p.schedule(p.events[:n])
	return n > 0
}

func (p *poller) schedule(events []unix.EpollEvent) {
	for _, event := range events {
		if int(event.Fd) == p.bell {
			continue // Each ring is a new edge, so the count need not be read.
		}
		s := p.sockets[event.Fd]
		s.ending = s.ending || event.Events&endEvents != 0
		s.mayRead = s.mayRead || event.Events&(unix.EPOLLIN|endEvents) != 0
		s.conn.schedule()
	}
}

// interrupt ends the wait of this poll or the next. Any goroutine may call it.
func (p *poller) interrupt() {
	_, _ = unix.Write(p.bell, p.ring) // It fails only after 2^64 rings.
}

func (p *poller) close() {
	unix.Close(p.bell)
	p.file.Close()
}
