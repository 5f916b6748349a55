package main

import (
	"fmt"
	"log/slog"

	"github.com/urfave/cli/v2"

	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/server"
)

func settingFlags() (flags []cli.Flag) {
	for _, setting := range config.All() {
		flags = append(flags, &cli.StringFlag{Name: setting.Name, Usage: setting.Usage, DefaultText: setting.Default})
	}
	return flags
}

func settingsFrom(c *cli.Context) (config.Settings, error) {
	settings := config.Default()
	if c.Args().Present() {
		return settings, fmt.Errorf("unexpected argument %q: a flag takes one value, so quote a list", c.Args().First())
	}
	for _, setting := range config.All() {
		if !c.IsSet(setting.Name) {
			continue
		}
		if err := setting.Set(&settings, c.String(setting.Name)); err != nil {
			return settings, fmt.Errorf("--%s %q: %w", setting.Name, c.String(setting.Name), err)
		}
	}
	return settings, nil
}

// serve runs the server until a signal arrives.
func serve(c *cli.Context) error {
	settings, err := settingsFrom(c)
	if err != nil {
		return err
	}
	// The server applies the loglevel setting, which can change while it runs.
	log := slog.New(slog.NewTextHandler(c.App.ErrWriter, &slog.HandlerOptions{Level: slog.LevelDebug}))
	srv, err := server.Start(settings, server.Options{Logger: log})
	if err != nil {
		return err
	}
	<-c.Done()
	return srv.Close()
}
