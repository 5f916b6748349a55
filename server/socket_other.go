//go:build !unix

package server

import "net"

func newSocket(conn net.Conn, to receiver) socket { return plainSocket{conn, to} }
