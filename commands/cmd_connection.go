package commands

import "github.com/corral-cache/corral/commands/resp"

// handshake is for the commands that set a connection up.
const handshake = noScript | anyTime | fast | noAuth | allowBusy

var connectionFamily = family{group: "connection", category: "connection", commands: []*command{
	{name: "ping", syntax: "[message]", summary: "Answers PONG, or the message.", arity: -1, flags: fast, run: ping},
	{name: "echo", syntax: "message", summary: "Answers the message.", arity: 2, flags: anyTime | fast, run: echo},
	{name: "select", syntax: "index", summary: "Changes the connection's database.", arity: 2, flags: anyTime | fast, run: selectDB},
	{
		name: "hello", syntax: "[protocol [AUTH username password] [SETNAME name]]",
		summary: "Picks the protocol and describes the server.", arity: -1, flags: handshake, run: hello,
	},
	{name: "reset", summary: "Makes the connection as new.", arity: 1, flags: handshake, run: reset},
	{name: "quit", summary: "Closes the connection.", arity: -1, flags: handshake, run: quit},
}}

func ping(c *Client) error {
	switch len(c.args) {
	case 1:
		c.reply.Status("PONG")
		return nil
	case 2:
		return echo(c)
	default:
		return errArity(c.cmd)
	}
}

func echo(c *Client) error {
	c.reply.Bulk(c.args[1])
	return nil
}

func selectDB(c *Client) error {
	db, err := c.parseDB(c.args[1])
	if err != nil {
		return err
	}
	c.db = db
	c.reply.OK()
	return nil
}

func hello(c *Client) error {
	if len(c.args) > 1 {
		if err := c.greet(); err != nil {
			return err
		}
	}
	c.replyFields(
		field{"server", "redis"}, field{"version", redisVersion}, field{"proto", protocolVersion(c.reply.RESP3)},
		field{"id", c.id}, field{"mode", "standalone"}, field{"role", "master"}, field{"modules", []any{}},
	)
	return nil
}

// greet applies all of HELLO's arguments, or none.
func (c *Client) greet() error {
	version, ok := resp.ParseInt(c.args[1])
	if !ok {
		return replyError("ERR Protocol version is not an integer or out of range")
	}
	if version != 2 && version != 3 {
		return replyError("NOPROTO unsupported protocol version")
	}
	user, name := []byte("default"), []byte(c.public.name)
	for opts := c.options(2); opts.next(); {
		switch word := string(opts.word()); {
		case word == "auth" && len(opts.rest) >= 2:
			// As on a Redis with no password, the default user takes any.
			user, _ = opts.value(), opts.value()
		case word == "setname" && len(opts.rest) >= 1:
			name = opts.value()
			if err := checkLabel("Client names", name); err != nil {
				return err
			}
		default:
			return errorf("ERR Syntax error in HELLO option '%s'", clip(opts.current))
		}
	}
	if string(user) != "default" {
		return replyError("WRONGPASS invalid username-password pair or user is disabled.")
	}
	c.label(&c.public.name, name)
	c.reply.RESP3 = version == 3
	return nil
}

func protocolVersion(resp3 bool) int {
	if resp3 {
		return 3
	}
	return 2
}

func reset(c *Client) error {
	c.db, c.reply.RESP3 = 0, false
	c.label(&c.public.name, nil)
	c.reply.Status("RESET")
	return nil
}

func quit(c *Client) error {
	c.closing = true
	c.reply.OK()
	return nil
}
