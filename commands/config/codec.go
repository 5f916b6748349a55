package config

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A codec converts one field of Settings to and from text.
type codec struct {
	// Get spells the value as CONFIG GET does.
	Get func(*Settings) string
	// Set changes nothing if it fails. Its errors are in Redis's words.
	Set func(*Settings, string) error
}

func newCodec[T any](field func(*Settings) *T, parse func(string) (T, error), format func(T) string) codec {
	return codec{
		Get: func(s *Settings) string { return format(*field(s)) },
		Set: func(s *Settings, text string) error {
			value, err := parse(text)
			if err == nil {
				*field(s) = value
			}
			return err
		},
	}
}

func text(field func(*Settings) *string) codec {
	return newCodec(field, func(s string) (string, error) { return s, nil }, func(s string) string { return s })
}

func words(field func(*Settings) *[]string) codec {
	return newCodec(field,
		func(s string) ([]string, error) { return strings.Fields(s), nil },
		func(words []string) string { return strings.Join(words, " ") })
}

func integer(field func(*Settings) *int, low, high int) codec {
	return newCodec(field, func(s string) (int, error) {
		n, err := strconv.Atoi(s)
		if err != nil {
			return 0, errors.New("argument couldn't be parsed into an integer")
		}
		return n, checkRange(n, low, high)
	}, strconv.Itoa)
}

func fileMode(field func(*Settings) *int) codec {
	return newCodec(field, func(s string) (int, error) {
		mode, err := strconv.ParseUint(s, 8, 9)
		if err != nil {
			return 0, errors.New("argument must be an octal mode up to 777")
		}
		return int(mode), nil
	}, func(mode int) string { return strconv.FormatInt(int64(mode), 8) })
}

var sizeUnits = map[string]int{"": 1, "b": 1, "k": 1e3, "kb": 1 << 10, "m": 1e6, "mb": 1 << 20, "g": 1e9, "gb": 1 << 30}

func size(field func(*Settings) *int, low, high int) codec {
	return newCodec(field, func(s string) (int, error) {
		suffix := strings.TrimLeft(s, "0123456789")
		n, err := strconv.Atoi(strings.TrimSuffix(s, suffix))
		unit, known := sizeUnits[strings.ToLower(suffix)]
		if err != nil || !known {
			return 0, errors.New("argument must be a memory value")
		}
		n = min(n, math.MaxInt/unit) * unit
		return n, checkRange(n, low, high)
	}, strconv.Itoa)
}

func checkRange(n, low, high int) error {
	if n < low || n > high {
		return fmt.Errorf("argument must be between %d and %d inclusive", low, high)
	}
	return nil
}

// choice spells each of values by the name in the same place.
func choice[T comparable](field func(*Settings) *T, names []string, values []T) codec {
	return newCodec(field, func(s string) (value T, err error) {
		i := slices.Index(names, strings.ToLower(s))
		if i < 0 {
			return value, errors.New("argument(s) must be one of the following: " + strings.Join(names, ", "))
		}
		return values[i], nil
	}, func(value T) string {
		if i := slices.Index(values, value); i >= 0 {
			return names[i]
		}
		return fmt.Sprint(value)
	})
}

// fixed is a setting that clients ask about, and of which only one value is
// true of Corral.
func fixed(name, value, reason string) Setting {
	only := fmt.Sprintf("only %q: %s", value, reason)
	return Setting{Name: name, Default: value, Live: true, Usage: only, codec: codec{
		Get: func(*Settings) string { return value },
		Set: func(_ *Settings, text string) error {
			if !strings.EqualFold(text, value) {
				return errors.New("argument can be " + only)
			}
			return nil
		},
	}}
}
