package commands

import (
	"slices"
	"strings"

	"github.com/corral-cache/corral/commands/resp"
)

// A command is one row of the table. Arity checks, locking and everything that
// COMMAND reports derive from it.
type command struct {
	name string // in lower case
	// syntax follows the name, as in a manual; see parseSyntax.
	syntax  string
	summary string
	// arity counts the name too. A negative one is a minimum.
	arity int
	flags flags
	keys  keySpec
	// run holds only the command's own logic. It is called with the locks that
	// keys and flags ask for, and either writes one reply or returns an error,
	// which replaces anything that it wrote. It never blocks; see Client.park.
	run         func(*Client) error
	subcommands []*command

	// These are set by newTable.
	family    *family
	upperName string // as clients nearly always send it
	fullName  string // "config|get" for a subcommand
}

// A family is a file of commands.
type family struct {
	group    string // as COMMAND DOCS has it
	category string // the ACL category of all its commands, if any
	commands []*command
}

type flags uint32

const (
	// These are reported by COMMAND, in this order.
	write flags = 1 << iota
	readOnly
	denyOOM
	admin
	noScript
	blocking
	okLoading
	okStale
	fast
	noAuth
	allowBusy

	// dangerous adds the command to that ACL category.
	dangerous
	// allShards makes the dispatcher lock every shard.
	allShards
	// inspects marks a command whose looking at a key is no read of it.
	inspects
	// fetches marks a read of whole strings, which a client loads if they are missing.
	fetches
	// routed marks a read of one string, which a hot key's copy may serve.
	routed
	// brief marks a command that takes no longer than a fast one, though Redis
	// does not call it so. After either, the clock need not be read again.
	brief

	// anyTime is for commands that do not touch the keyspace.
	anyTime = okLoading | okStale
)

// A keySpec says which arguments are keys: every step'th from first to last,
// where a negative last counts from the end. The zero keySpec is none.
type keySpec struct {
	first, last, step int
	// counted means that the argument before first says how many there are.
	counted bool
}

var (
	oneKey  = keySpec{first: 1, last: 1, step: 1}
	twoKeys = keySpec{first: 1, last: 2, step: 1}
	allKeys = keySpec{first: 1, last: -1, step: 1}
)

// end returns the position after the last key. If a count is not valid there
// are no keys, and the handler reports that.
func (k *keySpec) end(args [][]byte) int {
	switch {
	case k.counted:
		n, ok := resp.ParseInt(args[k.first-1])
		if !ok || n < 0 || n > int64(len(args)-k.first) {
			return k.first
		}
		return k.first + int(n)
	case k.last < 0:
		return len(args) + k.last + 1
	case k.first == 0:
		return 0
	default:
		return k.last + 1
	}
}

func (cmd *command) accepts(argCount int) bool {
	return argCount == cmd.arity || cmd.arity < 0 && argCount >= -cmd.arity
}

func (cmd *command) subcommand(name []byte) *command {
	for _, sub := range cmd.subcommands {
		if matchesName(name, sub.name) {
			return sub
		}
	}
	return nil
}

// A table finds commands by name, in any letter case and without allocating.
type table struct {
	all   []*command     // in order of name
	slots [1024]*command // an open-addressed hash table
}

func newTable(families ...*family) *table {
	t := new(table)
	for _, f := range families {
		for _, cmd := range f.commands {
			cmd.family, cmd.fullName, cmd.upperName = f, cmd.name, strings.ToUpper(cmd.name)
			for _, sub := range cmd.subcommands {
				sub.family, sub.fullName = f, cmd.name+"|"+sub.name
			}
			*t.slot([]byte(cmd.name)) = cmd
			t.all = append(t.all, cmd)
		}
	}
	slices.SortFunc(t.all, func(a, b *command) int { return strings.Compare(a.name, b.name) })
	return t
}

// slot returns where the command with this name is, or would go.
func (t *table) slot(name []byte) **command {
	// Three letters and the length tell nearly all names apart.
	hash := uint(len(name))
	if n := len(name); n > 0 {
		hash = ((hash*31+uint(name[0]|0x20))*31+uint(name[n/2]|0x20))*31 + uint(name[n-1]|0x20)
	}
	for ; ; hash++ {
		slot := &t.slots[hash%uint(len(t.slots))]
		if cmd := *slot; cmd == nil || string(name) == cmd.upperName || matchesName(name, cmd.name) {
			return slot
		}
	}
}

// resolve returns the command or subcommand that a request calls.
func (t *table) resolve(args [][]byte) (*command, error) {
	cmd := *t.slot(args[0])
	if cmd == nil {
		return nil, errUnknownCommand(args)
	}
	if cmd.subcommands != nil && len(args) > 1 {
		sub := cmd.subcommand(args[1])
		if sub == nil {
			return nil, errorf("ERR unknown subcommand '%s'. Try %s HELP.", clip(args[1]), strings.ToUpper(cmd.name))
		}
		cmd = sub
	}
	if !cmd.accepts(len(args)) {
		return cmd, errArity(cmd)
	}
	return cmd, nil
}

// matchesName reports whether arg is name, which is in lower case, in any case.
func matchesName(arg []byte, name string) bool {
	if len(arg) != len(name) {
		return false
	}
	for i, c := range arg {
		if lower(c) != name[i] {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if c-'A' <= 'Z'-'A' {
		return c | 0x20
	}
	return c
}
