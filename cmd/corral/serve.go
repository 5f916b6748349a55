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
		flags = append(flags, &cli.GenericFlag{
			Name: setting.Name, Usage: setting.Usage, DefaultText: setting.Default,
			Value: &flagText{repeats: setting.Repeats},
		})
	}
	return flags
}

// flagText collects a flag's text, for the settings table to parse.
type flagText struct {
	text    string
	repeats bool
}

func (f *flagText) String() string { return f.text }

func (f *flagText) Set(text string) error {
	if f.repeats && f.text != "" {
		text = f.text + "; " + text
	}
	f.text = text
	return nil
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
	srv, err := server.Start(settings, server.Options{Logger: log, Dedicated: true})
	if err != nil {
		return err
	}
	<-c.Done()
	return srv.Close()
}
