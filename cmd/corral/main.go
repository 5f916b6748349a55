// Corral is a Redis-compatible cache server that keeps the database behind it
// alive.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/corral-cache/corral/commands"
)

func main() {
	ctx, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, restoreSignals) // A second signal ends the process at once.
	if err := newApp().RunContext(ctx, os.Args); err != nil {
		fmt.Fprintln(os.Stderr, "corral:", err)
		os.Exit(1)
	}
}

func newApp() *cli.App {
	return &cli.App{
		Name:            "corral",
		Usage:           "a Redis-compatible cache that keeps the database behind it alive",
		Version:         commands.Version,
		HideHelpCommand: true,
		Flags:           settingFlags(),
		Action:          serve,
		Commands: []*cli.Command{
			drillCommand(),
			warmCommand(),
		},
		OnUsageError: usageError,
	}
}

// usageError keeps the whole help from burying the mistake.
func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w (see %s --help)", err, c.Command.HelpName)
}
