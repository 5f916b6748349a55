package main

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// A conn is a non-blocking loopback socket with at most one batch in flight.
// It bypasses package net, whose poller adds a goroutine switch and an empty
// read to every batch.
type conn struct {
	fd      int
	unsent  []byte
	awaited int // replies
	replies replyCounter
}

func dial(port int, want marker) (*conn, error) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	unix.CloseOnExec(fd)
	c := &conn{fd: fd, replies: replyCounter{want: want}}
	if err := errors.Join(
		unix.Connect(fd, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}),
		unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1),
		unix.SetNonblock(fd, true),
	); err != nil {
		c.close()
		return nil, os.NewSyscallError("connect", err)
	}
	return c, nil
}

func (c *conn) close() { _ = unix.Close(c.fd) }

func (c *conn) idle() bool { return c.awaited == 0 }

func (c *conn) send(b batch) error {
	c.unsent, c.awaited = b.wire, b.requests
	return c.flush()
}

// interest returns the poll events that would let the batch advance.
func (c *conn) interest() int16 {
	if len(c.unsent) > 0 {
		return unix.POLLIN | unix.POLLOUT
	}
	return unix.POLLIN
}

// advance acts on the events that poll reported. buf is scratch space.
func (c *conn) advance(events int16, buf []byte) error {
	if events&unix.POLLOUT != 0 {
		if err := c.flush(); err != nil {
			return err
		}
	}
	if events&^unix.POLLOUT != 0 {
		return c.receive(buf)
	}
	return nil
}

func (c *conn) flush() error {
	n, err := unix.Write(c.fd, c.unsent)
	if err != nil {
		return unlessTransient("write", err)
	}
	c.unsent = c.unsent[n:]
	return nil
}

func (c *conn) receive(buf []byte) error {
	n, err := unix.Read(c.fd, buf)
	if err != nil {
		return unlessTransient("read", err)
	}
	if n == 0 {
		return io.ErrUnexpectedEOF
	}
	replies, err := c.replies.feed(buf[:n])
	if err != nil {
		return err
	}
	if c.awaited -= replies; c.awaited < 0 {
		return errors.New("more replies than requests")
	}
	return nil
}

func unlessTransient(syscall string, err error) error {
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
		return nil
	}
	return os.NewSyscallError(syscall, err)
}
