package commands

import (
	"bytes"
	"slices"

	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/commands/glob"
)

var configFamily = family{group: "server", commands: []*command{{
	name: "config", summary: "Reads and changes settings.", arity: -2,
	subcommands: []*command{
		{
			name: "get", syntax: "pattern...", summary: "Reads the settings whose names match.",
			arity: -3, flags: admin | noScript | anyTime, run: configGet,
		},
		{
			name: "set", syntax: "(name value)...", summary: "Changes all the settings given, or none.",
			arity: -4, flags: admin | noScript | anyTime, run: configSet,
		},
		{
			name: "resetstat", summary: "Zeroes the running totals in INFO.",
			arity: 2, flags: admin | noScript | anyTime | allShards, run: configResetStat,
		},
		helpCommand(),
	},
}}}

func configGet(c *Client) error {
	var found []field
	for _, setting := range config.All() {
		for _, pattern := range c.args[2:] {
			if glob.Match(bytes.ToLower(pattern), []byte(setting.Name)) {
				name := setting.Name
				if matchesName(pattern, name) {
					name = string(pattern) // The caller will look it up as it spelled it.
				}
				found = append(found, field{name, setting.Get(c.engine.Settings())})
				break
			}
		}
	}
	c.replyFields(found...)
	return nil
}

func configSet(c *Client) error {
	if len(c.args)%2 != 0 {
		return errSyntax
	}
	c.engine.configuring.Lock()
	defer c.engine.configuring.Unlock()
	changed := *c.engine.Settings()
	var seen []string
	for pair := range slices.Chunk(c.args[2:], 2) {
		setting, ok := config.Find(string(pair[0]))
		var problem any
		switch {
		case !ok:
			return errorf("ERR Unknown option or number of arguments for CONFIG SET - '%s'", clip(pair[0]))
		case !setting.Live:
			problem = "can't set immutable config"
		case slices.Contains(seen, setting.Name):
			problem = "duplicate parameter"
		default:
			problem = setting.Set(&changed, string(pair[1]))
		}
		if problem != nil {
			return errorf("ERR CONFIG SET failed (possibly related to argument '%s') - %v", pair[0], problem)
		}
		seen = append(seen, setting.Name)
	}
	c.engine.configure(changed)
	c.useSettings()
	c.reply.OK()
	return nil
}

func configResetStat(c *Client) error {
	c.publish()
	c.engine.clients.resetTraffic()
	c.engine.samples.reset()
	c.tx.ResetStats()
	c.reply.OK()
	return nil
}
