package wire

import (
	"bufio"
	"fmt"
	"net"
	"path/filepath"
	"time"
)

// patience turns a server that hangs into a failure that names the command.
const patience = 30 * time.Second

// Protocol is a version of RESP.
type Protocol int

// The versions that a server speaks.
const (
	RESP2 Protocol = 2
	RESP3 Protocol = 3
)

// Protocols returns both versions, for a test to range over.
func Protocols() []Protocol { return []Protocol{RESP2, RESP3} }

// String returns "RESP2" or "RESP3".
func (p Protocol) String() string { return fmt.Sprintf("RESP%d", int(p)) }

// Conn is a connection to a server. It is for one goroutine at a time.
type Conn struct {
	socket  net.Conn
	replies *bufio.Reader
}

// Dial connects to a host:port, or to the absolute path of a Unix socket. For
// RESP2 it sends nothing, so that the server's defaults are what is tested.
func Dial(addr string, protocol Protocol) (*Conn, error) {
	network := "tcp"
	if filepath.IsAbs(addr) {
		network = "unix"
	}
	socket, err := net.DialTimeout(network, addr, patience)
	if err != nil {
		return nil, err
	}
	c := &Conn{socket: socket, replies: bufio.NewReader(socket)}
	if protocol == RESP2 {
		return c, nil
	}
	hello, err := c.Do("HELLO", "3")
	if err == nil && hello.Kind != Map {
		err = fmt.Errorf("HELLO 3 was answered with %v", hello)
	}
	if err != nil {
		socket.Close()
		return nil, err
	}
	return c, nil
}

// Do sends a command and returns its reply. An error reply is a Value; the
// error is for a connection that failed.
func (c *Conn) Do(args ...string) (Value, error) {
	if err := c.Send(args); err != nil {
		return Value{}, err
	}
	return c.Receive()
}

// Send pipelines commands in one write and does not wait for their replies.
func (c *Conn) Send(commands ...[]string) error {
	if err := c.socket.SetWriteDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	_, err := c.socket.Write(Encode(commands...))
	return err
}

// Receive waits for the next reply.
func (c *Conn) Receive() (Value, error) {
	if err := c.socket.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return Value{}, err
	}
	return Read(c.replies)
}

// Close drops the connection without a word to the server.
func (c *Conn) Close() error { return c.socket.Close() }

// Encode returns the bytes that a client sends for these commands.
func Encode(commands ...[]string) []byte {
	var request []byte
	for _, args := range commands {
		request = fmt.Appendf(request, "*%d\r\n", len(args))
		for _, arg := range args {
			request = fmt.Appendf(request, "$%d\r\n%s\r\n", len(arg), arg)
		}
	}
	return request
}
