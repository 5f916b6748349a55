package script

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Parse reads a script's source. The path is for messages.
func Parse(path, source string) (*Script, error) {
	s := &Script{Path: path}
	number := 0
	for text := range strings.Lines(source) {
		number++
		position := fmt.Sprintf("%s:%d", path, number)
		if err := s.parseLine(position, strings.TrimSpace(text)); err != nil {
			return nil, fmt.Errorf("%s: %w", position, err)
		}
	}
	return s, nil
}

func (s *Script) parseLine(position, text string) error {
	in := &scanner{rest: text}
	switch {
	case text == "" || in.accept("#"):
		s.lines = append(s.lines, line{text: text})
		return nil
	case in.accept("=== "):
		s.Cases = append(s.Cases, &Case{Name: in.rest})
		s.lines = append(s.lines, line{text: text})
		return nil
	case len(s.Cases) == 0:
		return errors.New(`a step comes before the first "=== case"`)
	case in.accept("resp3 ->"):
		return s.parseRESP3(in)
	case in.accept("advance "):
		duration, err := time.ParseDuration(in.rest)
		if err != nil || duration <= 0 {
			return fmt.Errorf("%q is not a positive duration", in.rest)
		}
		s.addStep(&step{position: position, text: text, advance: duration})
		s.lines = append(s.lines, line{text: text})
		return nil
	default:
		command, err := parseCommand(position, text)
		if err != nil {
			return err
		}
		s.addStep(command)
		s.lines = append(s.lines, line{text: command.text, command: command})
		return nil
	}
}

func (s *Script) addStep(step *step) {
	current := s.Cases[len(s.Cases)-1]
	current.steps = append(current.steps, step)
}

func (s *Script) parseRESP3(in *scanner) (err error) {
	command := s.lines[len(s.lines)-1].command
	if command == nil || command.resp3.isWritten() {
		return errors.New("a resp3 line must follow its command")
	}
	command.resp3, err = parseExpectation(in.rest)
	return err
}

func parseCommand(position, text string) (*step, error) {
	command := &step{position: position}
	in := &scanner{rest: text}
	if first, rest, _ := strings.Cut(text, " "); first != "->" && strings.HasSuffix(first, ">") {
		command.connection, in.rest = first, rest
	}
	for in.more() && !in.at("->") {
		arg, err := parseArgument(in)
		if err != nil {
			return nil, err
		}
		command.args = append(command.args, arg)
	}
	if len(command.args) == 0 {
		return nil, errors.New("a reply has no command")
	}
	command.text = strings.TrimSpace(strings.TrimSuffix(text, in.rest))

	var err error
	if in.accept("->") {
		command.reply, err = parseExpectation(in.rest)
	}
	return command, err
}

func parseArgument(in *scanner) (argument, error) {
	if in.at(`"`) {
		text, err := in.quoted()
		return argument{text: text}, err
	}
	isVariable := in.accept("$")
	return argument{text: in.until(" "), isVariable: isVariable}, nil
}
