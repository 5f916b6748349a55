package drill

import (
	"errors"
	"fmt"
	"log/slog"
	"net"

	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/server"
)

// startInstance runs a server in this process, on a free loopback port.
func startInstance(protect rules) (instance *server.Server, addr string, err error) {
	settings := config.Default()
	if err := errors.Join(settings.Set("port", "0"), settings.Set("protect", protect.String())); err != nil {
		return nil, "", fmt.Errorf("configuring a server: %w", err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, "", err
	}
	instance, err = server.Start(settings, server.Options{
		Logger: slog.New(slog.DiscardHandler), Listeners: []net.Listener{listener},
	})
	return instance, listener.Addr().String(), err
}
