package server

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/corral-cache/corral/commands/config"
)

// listen opens the listeners that the settings ask for. On an error it also
// returns those that it has opened.
func listen(settings *config.Settings) (listeners []net.Listener, err error) {
	if settings.Port != 0 {
		for _, address := range settings.Bind {
			host, optional := strings.CutPrefix(address, "-")
			listener, err := listenTCP(host, settings.Port)
			// An optional address may be one that the machine lacks. If it is taken,
			// clients that use it would reach another server.
			if err == nil {
				listeners = append(listeners, listener)
			} else if !optional || errors.Is(err, syscall.EADDRINUSE) {
				return listeners, err
			}
		}
	}
	if settings.UnixSocket == "" {
		return listeners, nil
	}
	listener, err := listenUnix(settings.UnixSocket)
	if err != nil {
		return listeners, err
	}
	if settings.UnixSocketPerm != 0 {
		err = os.Chmod(settings.UnixSocket, fs.FileMode(settings.UnixSocketPerm))
	}
	return append(listeners, listener), err
}

// listenTCP keeps IPv4 and IPv6 apart as Redis does, so that both wildcards can
// be given and neither opens the other.
func listenTCP(host string, port int) (net.Listener, error) {
	network := "tcp4"
	if strings.Contains(host, ":") {
		network = "tcp6"
	}
	if host == "*" || host == "::*" {
		host = ""
	}
	return net.Listen(network, net.JoinHostPort(host, strconv.Itoa(port)))
}

// listenUnix replaces a socket that a dead server left behind, and nothing else.
func listenUnix(path string) (net.Listener, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		conn, err := net.Dial("unix", path)
		if err == nil {
			conn.Close()
		} else if errors.Is(err, syscall.ECONNREFUSED) {
			os.Remove(path)
		}
	}
	return net.Listen("unix", path)
}
