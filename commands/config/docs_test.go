package config_test

import (
	"os"
	"strings"
	"testing"

	"github.com/corral-cache/corral/commands/config"
)

func TestManualListsEverySetting(t *testing.T) {
	manual, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, setting := range config.All() {
		_, rest, found := strings.Cut(string(manual), "\n| `"+setting.Name+"` |")
		if !found {
			t.Errorf("%s is missing", setting.Name)
			continue
		}
		cells := strings.SplitN(rest, "|", 3)
		if strings.Trim(cells[0], " `\"") != setting.Default || strings.Contains(cells[1], "yes") != setting.Live {
			t.Errorf("%s is listed as %q", setting.Name, cells[:2])
		}
	}
}
