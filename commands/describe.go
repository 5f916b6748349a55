package commands

import "slices"

// This file puts a row of the table into the shapes of COMMAND INFO and DOCS.

// flagNames are those of the flags that COMMAND reports, lowest bit first.
var flagNames = []string{
	"write", "readonly", "denyoom", "admin", "noscript", "blocking", "loading", "stale", "fast", "no_auth", "allow_busy",
}

func (cmd *command) flagNames() (names statusSet) {
	for bit, name := range flagNames {
		if cmd.flags>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	if cmd.keys.counted {
		names = append(names, "movablekeys")
	}
	return names
}

// categories returns the command's ACL categories, in Redis's order.
func (cmd *command) categories() (names statusSet) {
	// A command that only holds others is in no family's category.
	own := cmd.family.category
	if cmd.run == nil {
		own = ""
	}
	add := func(name string, member bool) {
		if member {
			names = append(names, "@"+name)
		}
	}
	add("keyspace", own == "keyspace")
	add("read", cmd.flags&readOnly != 0)
	add("write", cmd.flags&write != 0)
	add(own, !slices.Contains([]string{"", "keyspace", "connection"}, own))
	add("admin", cmd.flags&admin != 0)
	add("fast", cmd.flags&fast != 0)
	add("slow", cmd.flags&fast == 0)
	add("blocking", cmd.flags&blocking != 0)
	add("dangerous", cmd.flags&(admin|dangerous) != 0)
	add("connection", own == "connection")
	return names
}

func (cmd *command) info() []any {
	fixed := cmd.keys
	if fixed.counted {
		fixed = keySpec{}
	}
	var subcommands any = valueSet{}
	if cmd.subcommands != nil {
		var infos []any
		for _, sub := range cmd.subcommands {
			infos = append(infos, sub.info())
		}
		subcommands = infos
	}
	tips := valueSet{}
	return []any{
		cmd.fullName, cmd.arity, cmd.flagNames(), fixed.first, fixed.last, fixed.step,
		cmd.categories(), tips, cmd.keySpecs(), subcommands,
	}
}

func (cmd *command) keySpecs() valueSet {
	k := cmd.keys
	if k == (keySpec{}) {
		return nil
	}
	access := statusSet{"RO", "access"}
	if cmd.flags&write != 0 {
		access = statusSet{"RW", "access", "update"}
	}
	begin, last := k.first, k.last
	if last > 0 {
		last -= k.first
	}
	find := []field{{"type", "range"}, {"spec", []field{{"lastkey", last}, {"keystep", k.step}, {"limit", 0}}}}
	if k.counted {
		begin--
		find = []field{{"type", "keynum"}, {"spec", []field{{"keynumidx", 0}, {"firstkey", 1}, {"keystep", k.step}}}}
	}
	return valueSet{[]field{
		{"flags", access},
		{"begin_search", []field{{"type", "index"}, {"spec", []field{{"index", begin}}}}},
		{"find_keys", find},
	}}
}

func (cmd *command) docs() []field {
	docs := []field{{"summary", cmd.summary}, {"group", cmd.family.group}}
	if cmd.syntax != "" {
		docs = append(docs, field{"arguments", describeArguments(parseSyntax(cmd.syntax))})
	}
	if cmd.subcommands != nil {
		var subs []field
		for _, sub := range cmd.subcommands {
			subs = append(subs, field{sub.fullName, sub.docs()})
		}
		docs = append(docs, field{"subcommands", subs})
	}
	return docs
}

func describeArguments(arguments []argument) (described []any) {
	for _, a := range arguments {
		fields := []field{{"name", a.name}, {"type", a.kind}}
		if a.kind == "key" {
			fields = append(fields, field{"key_spec_index", 0})
		}
		if a.token != "" {
			fields = append(fields, field{"token", a.token})
		}
		var flags statusSet
		if a.optional {
			flags = append(flags, "optional")
		}
		if a.multiple {
			flags = append(flags, "multiple")
		}
		if flags != nil {
			fields = append(fields, field{"flags", flags})
		}
		if a.parts != nil {
			fields = append(fields, field{"arguments", describeArguments(a.parts)})
		}
		described = append(described, fields)
	}
	return described
}
