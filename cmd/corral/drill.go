package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9/logging"
	"github.com/urfave/cli/v2"

	"github.com/corral-cache/corral/cmd/corral/drill"
	"github.com/corral-cache/corral/commands/config"
)

func drillCommand() *cli.Command {
	command := newDrillCommand("drill", "")
	command.Usage = "stage the failures that take a database down, and compare the cures"
	command.UsageText = "corral drill [" + strings.Join(drill.Names(), "|") + "] [options]"
	// As subcommands, the scenarios take flags after their names too.
	for _, name := range drill.Names() {
		scenario := newDrillCommand(name, name)
		scenario.Usage = "stage only this failure"
		command.Subcommands = append(command.Subcommands, scenario)
	}
	return command
}

func newDrillCommand(name, scenario string) *cli.Command {
	return &cli.Command{
		Name:            name,
		HideHelpCommand: true,
		OnUsageError:    usageError,
		Flags: []cli.Flag{
			&cli.StringFlag{
				Name: "addr", Usage: "drill the RESP server at `host:port`, or at a redis://, rediss:// or unix:// URL",
				DefaultText: "an instance of the drill's own",
			},
			&cli.BoolFlag{Name: "json", Usage: "print the results as JSON", DisableDefaultText: true},
		},
		Action: func(c *cli.Context) error { return runDrill(c, scenario) },
	}
}

func runDrill(c *cli.Context, scenario string) error {
	if err := checkDrillArguments(c, scenario); err != nil {
		return err
	}
	logging.Disable() // go-redis would log the errors that it also returns.
	options := drill.Options{Addr: whereSet(c, "addr").String("addr"), Progress: c.App.ErrWriter}
	asJSON := whereSet(c, "json").Bool("json")

	var results []drill.Result
	for result, err := range drill.Run(c.Context, cmp.Or(scenario, c.Args().First()), options) {
		if err != nil {
			return err
		}
		results = append(results, result)
		if !asJSON {
			fmt.Fprintln(c.App.Writer, result)
		}
	}
	if !asJSON {
		return nil
	}
	encoder := json.NewEncoder(c.App.Writer)
	encoder.SetIndent("", "  ")
	return encoder.Encode(results)
}

func checkDrillArguments(c *cli.Context, scenario string) error {
	switch addr := whereSet(c, "addr"); {
	case scenario != "" && c.Args().Present():
		return fmt.Errorf("unexpected argument %q: name one scenario, or none for all", c.Args().First())
	case addr.IsSet("addr") && addr.String("addr") == "":
		return errors.New("--addr is empty: leave it out to drill an instance of the drill's own")
	}
	for _, setting := range config.All() {
		if c.IsSet(setting.Name) {
			return fmt.Errorf("--%s is the server's flag: start a server with it, and drill that with --addr", setting.Name)
		}
	}
	return nil
}

// whereSet finds a flag that may stand before or after the scenario's name.
func whereSet(c *cli.Context, flag string) *cli.Context {
	for _, level := range c.Lineage() {
		if level.IsSet(flag) {
			return level
		}
	}
	return c
}
