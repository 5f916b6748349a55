package proc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	host = "127.0.0.1"

	// patience bounds start-up and shutdown. Only a broken server comes near it.
	patience = 20 * time.Second

	// pingInterval is the resolution of [Server.StartUp].
	pingInterval = 250 * time.Microsecond

	// portAttempts allows for a free port being taken before the server binds it.
	portAttempts = 3
)

var errPortTaken = errors.New("port taken")

// Options adjust how a server is started.
type Options struct {
	Args []string // further flags
	CPUs string   // a taskset list, such as "0" or "0-3"; empty for no pinning
}

// A Server is a running process. It ends with [Server.Stop], or else with the
// process that started it.
type Server struct {
	Program
	Addr    string // host:port
	Port    int
	PID     int
	StartUp time.Duration // from launch to the first PONG

	cmd     *exec.Cmd
	exited  chan struct{}
	exitErr error        // readable once exited is closed
	output  bytes.Buffer // likewise
	stop    func() error
}

// Start runs p on a free loopback port, in a temporary directory and without
// persistence. It returns once the server answers PING.
func Start(p Program, o Options) (*Server, error) {
	for attempt := 1; ; attempt++ {
		s, err := start(p, o)
		if err == nil {
			return s, nil
		}
		if !errors.Is(err, errPortTaken) || attempt == portAttempts {
			return nil, fmt.Errorf("start %s: %w", p.Name, err)
		}
	}
}

// Stop sends SIGTERM, waits for the server and removes its directory. An
// unclean exit is an error that carries the server's output. Further calls
// return the same result.
func (s *Server) Stop() error { return s.stop() }

// Command is [exec.Command] confined to a taskset list of CPUs, or to none if
// cpus is empty.
func Command(cpus, path string, args ...string) *exec.Cmd {
	if cpus == "" {
		return exec.Command(path, args...)
	}
	// taskset replaces itself with the program, so the PID is the program's.
	return exec.Command("taskset", append([]string{"--cpu-list", cpus, path}, args...)...)
}

func start(p Program, o Options) (*Server, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "corral-proc-")
	if err != nil {
		return nil, err
	}
	args := append([]string{"--port", strconv.Itoa(port), "--bind", host, "--save", ""}, o.Args...)
	s := &Server{
		Program: p,
		Addr:    net.JoinHostPort(host, strconv.Itoa(port)),
		Port:    port,
		cmd:     Command(o.CPUs, p.Path, args...),
		exited:  make(chan struct{}),
	}
	s.cmd.Dir, s.cmd.Stdout, s.cmd.Stderr = dir, &s.output, &s.output
	s.stop = sync.OnceValue(func() error { return errors.Join(s.terminate(), os.RemoveAll(dir)) })

	launched := time.Now()
	dismiss, err := StartGuarded(s.cmd)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	s.PID = s.cmd.Process.Pid
	go func() {
		s.exitErr = s.cmd.Wait()
		dismiss()
		close(s.exited)
	}()
	if err := s.awaitPong(); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	s.StartUp = time.Since(launched)
	return s, nil
}

func (s *Server) awaitPong() error {
	deadline := time.Now().Add(patience)
	for {
		err := ping(s.Addr)
		if err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("no PONG in %v: %w", patience, err)
		}
		select {
		case <-s.exited:
			if strings.Contains(strings.ToLower(s.output.String()), syscall.EADDRINUSE.Error()) {
				return errPortTaken
			}
			return errors.New("exited before it answered PING")
		case <-time.After(pingInterval):
		}
	}
}

func (s *Server) terminate() error {
	// Signalling fails only if the process is gone, and then exitErr says how.
	_ = s.cmd.Process.Signal(syscall.SIGTERM)
	kill := time.AfterFunc(patience, func() { _ = s.cmd.Process.Kill() })
	defer kill.Stop()
	<-s.exited
	if s.exitErr != nil {
		return fmt.Errorf("%s exited uncleanly: %w\n%s", s.Name, s.exitErr, &s.output)
	}
	return nil
}

func ping(addr string) error {
	conn, err := net.DialTimeout("tcp", addr, time.Second)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(time.Second)); err != nil {
		return err
	}
	if _, err := io.WriteString(conn, "*1\r\n$4\r\nPING\r\n"); err != nil {
		return err
	}
	reply, err := bufio.NewReader(conn).ReadString('\n')
	if err == nil && reply != "+PONG\r\n" {
		return fmt.Errorf("PING answered %q", reply)
	}
	return err
}

func freePort() (int, error) {
	l, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		return 0, err
	}
	defer l.Close()
	return l.Addr().(*net.TCPAddr).Port, nil
}
