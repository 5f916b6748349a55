package config_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/corral-cache/corral/commands/config"
)

func TestEveryRowIsCoherent(t *testing.T) {
	seen := make(map[string]bool)
	for _, setting := range config.All() {
		if seen[setting.Name] || setting.Name != strings.ToLower(setting.Name) || setting.Usage == "" {
			t.Errorf("%s needs a lower-case name of its own, and a usage", setting.Name)
		}
		seen[setting.Name] = true

		s := config.Default()
		spelled := setting.Get(&s)
		if err := s.Set(strings.ToUpper(setting.Name), spelled); err != nil || !reflect.DeepEqual(s, config.Default()) {
			t.Errorf("%s does not take back its own %q: error %v", setting.Name, spelled, err)
		}
	}
}

func TestSetAccepts(t *testing.T) {
	for _, test := range []struct{ name, value, want string }{
		{"port", "65535", "65535"},
		{"bind", " 127.0.0.1  -::1 ", "127.0.0.1 -::1"},
		{"unixsocketperm", "0770", "770"},
		{"loglevel", "WARNING", "warning"},
		{"proto-max-bulk-len", "1048576b", "1048576"},
		{"proto-max-bulk-len", "2000k", "2000000"},
		{"proto-max-bulk-len", "2000KB", "2048000"},
		{"proto-max-bulk-len", "2m", "2000000"},
		{"proto-max-bulk-len", "1Gb", "1073741824"},
		{"appendonly", "NO", "no"},
	} {
		s := config.Default()
		err := s.Set(test.name, test.value)
		if setting, _ := config.Find(test.name); err != nil || setting.Get(&s) != test.want {
			t.Errorf("%s %q: error %v, or it is not %q", test.name, test.value, err, test.want)
		}
	}
}

func TestSetRefusesAndChangesNothing(t *testing.T) {
	for _, test := range []struct{ name, value, want string }{
		{"absent", "1", "no such setting"},
		{"port", "65536", "between 0 and 65535"},
		{"port", "", "parsed into an integer"},
		{"databases", "0", "between 1 and"},
		{"unixsocketperm", "778", "octal"},
		{"unixsocketperm", "1000", "octal"},
		{"loglevel", "loud", "one of the following: debug, verbose"},
		{"proto-max-bulk-len", "1kb", "between 1048576 and"},
		{"proto-max-bulk-len", "-1", "memory value"},
		{"proto-max-bulk-len", "1.5gb", "memory value"},
		{"proto-max-bulk-len", "mb", "memory value"},
		{"client-reply-limit", "17179869185gb", "between"}, // 1gb if it wraps around
		{"appendonly", "yes", `only "no"`},
	} {
		s := config.Default()
		if err := s.Set(test.name, test.value); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s %q: got %v, want %q", test.name, test.value, err, test.want)
		}
		if !reflect.DeepEqual(s, config.Default()) {
			t.Errorf("%s %q changed the settings", test.name, test.value)
		}
	}
}
