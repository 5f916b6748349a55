//go:build interop

package interop

import (
	"testing"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
	"github.com/corral-cache/corral/tests/internal/wire"
)

// Only on a terminal does redis-cli read COMMAND DOCS, which it parses strictly.
func TestRedisCLIInteractive(t *testing.T) {
	eachServer(t, func(t *testing.T, server *proc.Server) {
		for _, protocol := range []string{"-2", "-3"} {
			cli := tool(t, "redis-cli", server, protocol)
			term := startOnTerminal(t, cli)
			for _, step := range []struct{ typed, printed string }{
				{`SET k "two words"`, `\nOK\r\n`},
				{`GET k`, `\n"two words"\r\n`},
				{`help getrange`, `(?s)GETRANGE.*summary:.*group:.* string\r`},
				{`NOSUCH`, `\n\(error\) ERR unknown command`},
			} {
				term.await(`127\.0\.0\.1:\d+> `)
				term.press(step.typed + "\r")
				term.await(step.printed)
			}
			term.await(`127\.0\.0\.1:\d+> `)
			term.press("quit\r")
			if err := cli.Wait(); err != nil {
				t.Errorf("redis-cli %s: %v", protocol, err)
			}
		}
	})
}

func TestRedisCLIStat(t *testing.T) {
	eachServer(t, func(t *testing.T, server *proc.Server) {
		client := fixture.Dial(t, server.Addr, wire.RESP2)
		client.Must("MSET a 1 b 2")
		client.Must("COPY a a DB 15")

		term := startOnTerminal(t, tool(t, "redis-cli", server, "--stat", "-i", "0.05"))
		// The columns are keys, memory, clients, blocked, requests and connections.
		term.await(`\n3 +[\d.]+[BKMG] +2 +0 +\d+ \(\+0\) +[1-9]`)
		client.Must("SET c 3")
		term.await(`\n4 +[\d.]+[BKMG] +2 +0 +\d+ \(\+[1-9]\d*\) +[1-9]`)
	})
}
