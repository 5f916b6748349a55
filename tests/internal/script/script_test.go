package script

import (
	"bufio"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/corral-cache/corral/tests/internal/wire"
)

// parrot starts a server that answers "SAY a b" with the raw reply a in RESP2
// and b in RESP3, and "SAY a" with a in both.
func parrot(t *testing.T) Target {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	t.Cleanup(func() {
		listener.Close()
		serving.Wait()
	})
	serving.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			serving.Go(func() { repeat(conn) })
		}
	})
	return Target{Addr: listener.Addr().String()}
}

func repeat(conn net.Conn) {
	defer conn.Close()
	requests, protocol := bufio.NewReader(conn), wire.RESP2
	for {
		request, err := wire.Read(requests)
		if err != nil {
			return
		}
		args, reply := request.Texts(), "+OK"
		switch {
		case args[0] == "HELLO":
			protocol, reply = wire.RESP3, "%0"
		case args[0] == "SAY" && protocol == wire.RESP2:
			reply = args[1]
		case args[0] == "SAY":
			reply = args[len(args)-1]
		}
		if _, err := conn.Write([]byte(strings.ReplaceAll(reply, "|", "\r\n") + "\r\n")); err != nil {
			return
		}
	}
}

func parseCase(t *testing.T, steps string) *Script {
	t.Helper()
	s, err := Parse("test.txt", "=== case\n"+steps)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestRunTellsRightRepliesFromWrong(t *testing.T) {
	target := parrot(t)
	for steps, wantPass := range map[string]bool{
		`SAY +OK -> +OK`:                       true,
		`SAY +OK -> "OK"`:                      false,
		`SAY +OK`:                              false,
		`SAY "$1|1" -> 1`:                      false,
		`SAY "-ERR a b" -> -ERR a b`:           true,
		`SAY "-ERR a b" -> -/^ERR a/`:          true,
		`SAY "-ERR a b" -> /^ERR a/`:           false,
		`SAY "$-1" _ -> nil`:                   true,
		`SAY "$-1" -> nil`:                     false,
		`SAY *-1 _ -> nil`:                     false,
		`SAY :1 #t -> 1`:                       false,
		"SAY :1 #t -> 1\nresp3 -> #t":          true,
		`SAY :5 -> 1..5`:                       true,
		`SAY :6 -> 1..5`:                       false,
		`SAY :0 -> 1..`:                        false,
		`SAY *2|:2|:1 -> [1 2]`:                false,
		`SAY *2|:2|:1 -> sorted [1 2]`:         true,
		`SAY *2|:2|:1 -> [any]`:                false,
		"SAY \"$2|:7\" -> @x\nSAY $x -> 7":     true,
		"SAY :1 -> @x=1..\nb> SAY :1 -> $x":    true,
		"SAY :1 -> @x=1..\nb> SAY :2 -> $x":    false,
		`SAY $unknown -> any`:                  false,
		"advance 1s\nSAY +frozen -> +frozen\n": false,
	} {
		c := parseCase(t, steps).Cases[0]
		err := c.Run(target, wire.RESP2)
		if err == nil {
			err = c.Run(target, wire.RESP3)
		}
		if passed := err == nil; passed != wantPass {
			t.Errorf("%q: passed = %t, want %t (%v)", steps, passed, wantPass, err)
		}
	}
}

func TestRecordFillsInRepliesAndKeepsTheRest(t *testing.T) {
	s := parseCase(t, `# kept
SAY "$-1" _
SAY :1 #t
SAY :2 -> "outdated"
resp3 -> "outdated too"
SAY :3 -> 1..9
SAY *2|+b|+a -> sorted`)
	want := parseCase(t, `# kept
SAY "$-1" _ -> nil
SAY :1 #t -> 1
resp3 -> #t
SAY :2 -> 2
SAY :3 -> 1..9
SAY *2|+b|+a -> sorted [+a +b]`)
	if err := s.Record(parrot(t)); err != nil {
		t.Fatal(err)
	}
	if s.String() != want.String() {
		t.Errorf("recorded\n%v\nwant\n%v", s, want)
	}
}

func TestRecordRefusesToReplaceAPattern(t *testing.T) {
	s := parseCase(t, `SAY *1|:3 -> [5..9]`)
	if err := s.Record(parrot(t)); err == nil {
		t.Errorf("no error; recorded\n%v", s)
	}
}

func TestParseRefusesMalformedLines(t *testing.T) {
	for _, text := range []string{
		`GET "k`, `-> 1`, `resp3 -> 1`, `advance soon`,
		`GET k -> OK`, `GET k -> [1`, `GET k -> 1 2`, `GET k -> /(/`, `GET k -> /a`, `GET k -> 1..x`,
	} {
		if _, err := Parse("test.txt", "=== case\n"+text); err == nil || !strings.HasPrefix(err.Error(), "test.txt:2: ") {
			t.Errorf("%q: got %v, want an error at line 2", text, err)
		}
	}
}
