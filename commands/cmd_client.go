package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/corral-cache/corral/commands/resp"
)

var clientFamily = family{group: "connection", category: "connection", commands: []*command{{
	name: "client", summary: "Describes and names connections.", arity: -2,
	subcommands: []*command{
		{name: "id", summary: "Tells the connection's number.", arity: 2, flags: noScript | anyTime, run: clientID},
		{name: "getname", summary: "Tells the connection's name.", arity: 2, flags: noScript | anyTime, run: clientGetName},
		{
			name: "setname", syntax: "name", summary: "Names the connection.",
			arity: 3, flags: noScript | anyTime, run: clientSetName,
		},
		{
			name: "setinfo", syntax: "(LIB-NAME name|LIB-VER version)", summary: "Names the connection's client library.",
			arity: 4, flags: noScript | anyTime, run: clientSetInfo,
		},
		{name: "info", summary: "Describes the connection.", arity: 2, flags: noScript | anyTime, run: clientInfo},
		{
			name: "list", syntax: "[TYPE (NORMAL|MASTER|REPLICA|PUBSUB)|ID id...]", summary: "Describes all connections.",
			arity: -2, flags: admin | noScript | anyTime, run: clientList,
		},
		helpCommand(),
	},
}}}

func clientID(c *Client) error {
	c.reply.Int(c.id)
	return nil
}

func clientGetName(c *Client) error {
	if c.public.name == "" {
		c.reply.Null()
	} else {
		c.reply.String(c.public.name)
	}
	return nil
}

func clientSetName(c *Client) error { return c.setLabel("Client names", &c.public.name, c.args[2]) }

func clientSetInfo(c *Client) error {
	switch attribute := c.args[2]; {
	case matchesName(attribute, "lib-name"):
		return c.setLabel(string(attribute), &c.public.libName, c.args[3])
	case matchesName(attribute, "lib-ver"):
		return c.setLabel(string(attribute), &c.public.libVersion, c.args[3])
	default:
		return errorf("ERR Unrecognized option '%s'", clip(attribute))
	}
}

func (c *Client) setLabel(what string, field *string, value []byte) error {
	if err := checkLabel(what, value); err != nil {
		return err
	}
	c.label(field, value)
	c.reply.OK()
	return nil
}

// checkLabel refuses what would break up a line of CLIENT LIST.
func checkLabel(what string, value []byte) error {
	if slices.ContainsFunc(value, func(c byte) bool { return c <= ' ' || c > '~' }) {
		return errorf("ERR %s cannot contain spaces, newlines or special characters.", what)
	}
	return nil
}

func clientInfo(c *Client) error {
	c.replyClients([]*Client{c})
	return nil
}

func clientList(c *Client) error {
	clients := c.engine.clients.list()
	switch args := c.args[2:]; {
	case len(args) == 0:
	case len(args) == 2 && matchesName(args[0], "type"):
		switch strings.ToLower(string(args[1])) {
		case "normal":
		case "master", "replica", "slave", "pubsub":
			clients = nil
		default:
			return errorf("ERR Unknown client type '%s'", clip(args[1]))
		}
	case len(args) >= 2 && matchesName(args[0], "id"):
		wanted := make(map[int64]bool)
		for _, arg := range args[1:] {
			id, ok := resp.ParseInt(arg)
			if !ok {
				return replyError("ERR Invalid client ID")
			}
			wanted[id] = true
		}
		clients = slices.DeleteFunc(clients, func(other *Client) bool { return !wanted[other.id] })
	default:
		return errSyntax
	}
	c.replyClients(clients)
	return nil
}

func (c *Client) replyClients(clients []*Client) {
	c.publish()
	var text strings.Builder
	for _, other := range clients {
		other.describe(&text, c.tx.Now())
	}
	c.reply.Text(text.String())
}

// describe writes the client's line of CLIENT LIST. Libraries look for all of
// Redis's fields. Those for buffers that a client does not own here are 0.
func (c *Client) describe(w *strings.Builder, now int64) {
	state := c.snapshot()
	flags, lastCommand := "", "NULL"
	if state.parked {
		flags += "b"
	}
	if c.peer.Unix {
		flags += "U"
	}
	if state.lastCommand != nil {
		lastCommand = state.lastCommand.fullName
	}
	fmt.Fprintf(w, "id=%d addr=%s laddr=%s fd=%d name=%s age=%d idle=%d flags=%s db=%d ",
		c.id, c.peer.Addr, c.peer.LocalAddr, c.peer.FD, state.name,
		max(now-c.connected, 0)/1000, max(now-state.lastActive, 0)/1000, cmp.Or(flags, "N"), state.db)
	w.WriteString("sub=0 psub=0 ssub=0 multi=-1 watch=0 ")
	queued, unsent := c.peer.Backlog()
	fmt.Fprintf(w, "qbuf=%d qbuf-free=0 argv-mem=0 multi-mem=0 rbs=0 rbp=0 obl=0 oll=0 omem=%d tot-mem=%d events=r ",
		queued, unsent, queued+unsent)
	fmt.Fprintf(w, "cmd=%s user=default redir=-1 resp=%d lib-name=%s lib-ver=%s tot-net-in=%d tot-net-out=%d tot-cmds=%d\n",
		lastCommand, protocolVersion(state.resp3), state.libName, state.libVersion,
		state.traffic.BytesIn, state.traffic.BytesOut, state.traffic.Commands)
}
