//go:build interop

package interop

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/corral-cache/corral/cmd/corral/drill"
	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
)

func TestDrillLeavesAServerAsItWas(t *testing.T) {
	eachServer(t, func(t *testing.T, server *proc.Server) {
		expectUntouched(t, server)
		for result, err := range drill.Run(t.Context(), "", drill.Options{Addr: server.Addr, Scale: 0.02}) {
			if err != nil {
				t.Fatal(err)
			}
			if len(result.Outcomes) < 2 {
				t.Errorf("any server can run naive and lock, but got:\n%v", result)
			}
		}
	})
}

func TestDrillSkipsWhatRedisLacks(t *testing.T) {
	server := fixture.Process(t, proc.Redis)
	expectUntouched(t, server)
	var progress strings.Builder
	cmd := drillCommand(t, "penetration", "--addr", server.Addr, "--json")
	cmd.Stderr = &progress
	printed, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &progress)
	}

	var results []drill.Result
	if err := json.Unmarshal(printed, &results); err != nil || len(results) != 1 {
		t.Fatalf("want one result: %v\n%s", err, printed)
	}
	var skipped []string
	for _, skip := range results[0].Skipped {
		skipped = append(skipped, skip.Strategy)
	}
	if !slices.Equal(skipped, []string{"protect", "leases"}) {
		t.Errorf("skipped %q", skipped)
	}
	for _, outcome := range results[0].Outcomes {
		if loads := outcome.Figures["origin_loads"]; loads == 0 || loads != outcome.Figures["reads"] {
			t.Errorf("every read of a missing row must reach the origin: %v", outcome)
		}
	}
	if !strings.Contains(progress.String(), "penetration, lock") {
		t.Errorf("the progress is %q", &progress)
	}
}

func TestInterruptedDrillCleansUp(t *testing.T) {
	server := fixture.Process(t, proc.Redis)
	client := expectUntouched(t, server)
	var printed strings.Builder
	cmd := drillCommand(t, "cold-start", "--addr", server.Addr)
	cmd.Stderr = &printed
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	fixture.Eventually(t, "the drill's keys", func() bool { return client.DBSize(t.Context()).Val() > 100 })
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err == nil || !strings.Contains(printed.String(), "interrupt") {
		t.Errorf("the drill ended with %v:\n%s", err, &printed)
	}
}

func drillCommand(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	program, err := corral()
	if err != nil {
		t.Fatal(err)
	}
	return exec.CommandContext(t.Context(), program.Path, append([]string{"drill"}, args...)...)
}

// expectUntouched gives a server one key, and checks when the test ends that it
// has only that one, and the settings that it has now.
func expectUntouched(t *testing.T, server *proc.Server) *redis.Client {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	client := redis.NewClient(&redis.Options{Addr: server.Addr})
	before, err := client.ConfigGet(ctx, "*").Result()
	if err := errors.Join(err, client.Set(ctx, "theirs", "kept", 0).Err()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		defer client.Close()
		if keys, err := client.Keys(ctx, "*").Result(); !slices.Equal(keys, []string{"theirs"}) {
			t.Errorf("the server has %d keys, %v", len(keys), err)
		}
		if after, err := client.ConfigGet(ctx, "*").Result(); !maps.Equal(before, after) {
			t.Errorf("the settings were %v, and are %v, %v", before, after, err)
		}
	})
	return client
}
