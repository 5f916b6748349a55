package server

import (
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A polledSocket is a descriptor in a poller's edge-triggered set.
type polledSocket struct {
	number int
	conn   *conn
	poller *poller

	mayRead bool
	// ending is set once a FIN or an error has been reported. Neither is reported
	// twice, so from then on reading goes on until it meets them.
	ending bool
	// watchingRoom is set once a write has come up short. Until then, asking to
	// hear of room would only bring needless events.
	watchingRoom bool
}

func (s *polledSocket) readable() bool { return s.mayRead }

func (s *polledSocket) read(p []byte) (int, error) {
	n, errno := s.transfer(unix.SYS_RECVFROM, p)
	// A read that does not fill p has emptied the socket, which spares the usual
	// second read that finds nothing.
	s.mayRead = n == len(p) || n > 0 && s.ending
	switch {
	case n > 0 || errno == unix.EAGAIN:
		return n, nil
	case errno != 0:
		return 0, errno
	default:
		return 0, io.EOF
	}
}

func (s *polledSocket) write(p []byte) (int, error) {
	n, errno := s.transfer(unix.SYS_SENDTO, p)
	if errno != 0 && errno != unix.EAGAIN {
		return 0, errno
	}
	if n < len(p) && !s.watchingRoom {
		s.watchingRoom = true
		return n, s.poller.control(unix.EPOLL_CTL_MOD, s.number, readEvents|unix.EPOLLOUT)
	}
	return n, nil
}

// transfer makes a call that cannot block or be interrupted, so it skips the
// scheduler's bookkeeping. Its calls also skip the file layer of read and write.
func (s *polledSocket) transfer(call uintptr, p []byte) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(call, uintptr(s.number), uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)),
		unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), 0
}

func (s *polledSocket) closeWrite() {
	_ = unix.Shutdown(s.number, unix.SHUT_WR) // If the peer has gone, read says so.
}

func (s *polledSocket) close() {
	// Closing would do this too, unless a child process shares the socket.
	_ = s.poller.control(unix.EPOLL_CTL_DEL, s.number, 0)
	s.poller.sockets[s.number] = nil
	unix.Close(s.number)
}

func (s *polledSocket) fd() int { return s.number }

// pollNow is epoll_wait with no timeout, which cannot block or fail either.
func pollNow(epoll uintptr, events []unix.EpollEvent) int {
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, epoll, uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), 0, 0, 0)
	if errno != 0 {
		panic(os.NewSyscallError("epoll_pwait", errno))
	}
	return int(n)
}
