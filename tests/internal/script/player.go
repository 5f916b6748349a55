package script

import (
	"errors"
	"fmt"

	"github.com/corral-cache/corral/tests/internal/wire"
)

// player holds the state of one run of one case.
type player struct {
	target      Target
	protocol    wire.Protocol
	connections map[string]*wire.Conn
	variables   variables
}

// perform carries out a step and returns its reply, if it is a command.
func (p *player) perform(s *step) (wire.Value, error) {
	if s.advance > 0 {
		if p.target.Advance == nil {
			return wire.Value{}, errors.New("this server's clock cannot be moved")
		}
		p.target.Advance(s.advance)
		return wire.Value{}, nil
	}
	args, err := p.expand(s.args)
	if err != nil {
		return wire.Value{}, err
	}
	conn, err := p.connection(s.connection)
	if err != nil {
		return wire.Value{}, err
	}
	return conn.Do(args...)
}

func (p *player) expand(args []argument) ([]string, error) {
	expanded := make([]string, len(args))
	for i, arg := range args {
		expanded[i] = arg.text
		if arg.isVariable {
			captured, found := p.variables[arg.text]
			if !found {
				return nil, fmt.Errorf("$%s was not captured", arg.text)
			}
			expanded[i] = captured.Text
		}
	}
	return expanded, nil
}

func (p *player) connection(name string) (*wire.Conn, error) {
	if conn, open := p.connections[name]; open {
		return conn, nil
	}
	conn, err := wire.Dial(p.target.Addr, p.protocol)
	if err != nil {
		return nil, err
	}
	p.connections[name] = conn
	return conn, nil
}

func (p *player) hangUp() {
	for _, conn := range p.connections {
		conn.Close()
	}
}
