package commands

import (
	"bytes"
	"slices"
	"strings"

	"github.com/corral-cache/corral/commands/glob"
)

var commandFamily = family{group: "server", category: "connection", commands: []*command{{
	name: "command", summary: "Describes every command.", arity: -1, flags: anyTime, run: commandInfo,
	subcommands: []*command{
		{name: "count", summary: "Counts the commands.", arity: 2, flags: anyTime, run: commandCount},
		{
			name: "list", syntax: "[FILTERBY (MODULE name|ACLCAT category|PATTERN pattern)]", summary: "Names the commands.",
			arity: -2, flags: anyTime, run: commandList,
		},
		{
			name: "info", syntax: "[name]...", summary: "Tells commands' arity, flags and keys.",
			arity: -2, flags: anyTime, run: commandInfo,
		},
		{
			name: "docs", syntax: "[name]...", summary: "Tells commands' purpose and arguments.",
			arity: -2, flags: anyTime, run: commandDocs,
		},
		{
			name: "getkeys", syntax: "command [argument]...", summary: "Picks out the keys of a request.",
			arity: -3, flags: anyTime, run: commandGetKeys,
		},
		helpCommand(),
	},
}}}

// helpCommand returns the HELP subcommand for a command that has others.
func helpCommand() *command {
	return &command{name: "help", summary: "Lists the subcommands.", arity: 2, flags: anyTime, run: help}
}

func help(c *Client) error {
	parent := *c.engine.table.slot(c.args[0])
	c.reply.Array(1 + 2*len(parent.subcommands))
	c.reply.Status(strings.ToUpper(parent.name) + " has these subcommands:")
	for _, sub := range parent.subcommands {
		c.reply.Status(strings.TrimSpace(strings.ToUpper(sub.name) + " " + sub.syntax))
		c.reply.Status("    " + sub.summary)
	}
	return nil
}

func commandCount(c *Client) error {
	c.reply.Int(int64(len(c.engine.table.all)))
	return nil
}

func commandList(c *Client) error {
	wanted, err := parseCommandFilter(c.args[2:])
	if err != nil {
		return err
	}
	var names []any
	for _, parent := range c.engine.table.all {
		for _, cmd := range append([]*command{parent}, parent.subcommands...) {
			if wanted(cmd) {
				names = append(names, cmd.fullName)
			}
		}
	}
	c.replyValue(names)
	return nil
}

func parseCommandFilter(args [][]byte) (func(*command) bool, error) {
	if len(args) == 0 {
		return func(*command) bool { return true }, nil
	}
	if len(args) != 3 || !matchesName(args[0], "filterby") {
		return nil, errSyntax
	}
	switch operand := bytes.ToLower(args[2]); {
	case matchesName(args[1], "module"):
		return func(*command) bool { return false }, nil
	case matchesName(args[1], "aclcat"):
		return func(cmd *command) bool { return slices.Contains(cmd.categories(), "@"+string(operand)) }, nil
	case matchesName(args[1], "pattern"):
		return func(cmd *command) bool { return glob.Match(operand, []byte(cmd.fullName)) }, nil
	default:
		return nil, errSyntax
	}
}

// namedCommands returns the commands that the arguments name, with nil for an
// unknown one. With no names it returns all.
func (c *Client) namedCommands() []*command {
	if len(c.args) <= 2 {
		return slices.Clone(c.engine.table.all)
	}
	var named []*command
	for _, arg := range c.args[2:] {
		name, subName, isSub := bytes.Cut(arg, []byte("|"))
		cmd := *c.engine.table.slot(name)
		if cmd != nil && isSub {
			cmd = cmd.subcommand(subName)
		}
		named = append(named, cmd)
	}
	return named
}

func commandInfo(c *Client) error {
	named := c.namedCommands()
	c.reply.Array(len(named))
	for _, cmd := range named {
		switch {
		case c.reply.Overflowed:
			return errReplyLimit
		case cmd == nil:
			c.reply.Null()
		default:
			c.replyValue(cmd.info())
		}
	}
	return nil
}

func commandDocs(c *Client) error {
	named := slices.DeleteFunc(c.namedCommands(), func(cmd *command) bool { return cmd == nil })
	c.reply.Map(len(named))
	for _, cmd := range named {
		if c.reply.Overflowed {
			return errReplyLimit
		}
		c.reply.String(cmd.fullName)
		c.replyFields(cmd.docs()...)
	}
	return nil
}

func commandGetKeys(c *Client) error {
	args := c.args[2:]
	cmd, err := c.engine.table.resolve(args)
	switch {
	case cmd == nil:
		return replyError("ERR Invalid command specified")
	case cmd.keys == keySpec{}:
		return replyError("ERR The command has no key arguments")
	case err != nil:
		return replyError("ERR Invalid number of arguments specified for command")
	}
	var names []any
	for i, end := cmd.keys.first, cmd.keys.end(args); i < end; i += cmd.keys.step {
		names = append(names, string(args[i]))
	}
	if names == nil {
		return replyError("ERR Invalid arguments specified for command")
	}
	c.replyValue(names)
	return nil
}
