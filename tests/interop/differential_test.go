//go:build interop

package interop

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
	"github.com/corral-cache/corral/tests/internal/wire"
)

var (
	firstSeed = flag.Uint64("seed", 1, "first seed of the differential test")
	seeds     = flag.Uint64("seeds", 20, "number of seeds that the differential test tries")
)

const (
	batchesPerSeed = 100
	// longestBatch is past the number of commands that the server parses ahead.
	longestBatch = 80
)

func TestRandomCommandsAgreeWithRedis(t *testing.T) {
	redis, ours := fixture.Process(t, proc.Redis), fixture.Process(t, corral)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		for _, protocol := range wire.Protocols() {
			t.Run(fmt.Sprintf("seed %d/%v", seed, protocol), func(t *testing.T) {
				c := comparison{t: t, redis: fixture.Dial(t, redis.Addr, protocol), ours: fixture.Dial(t, ours.Addr, protocol)}
				c.run([][]string{{"FLUSHALL"}})
				commands := generator{rand.New(rand.NewPCG(seed, 0))}
				for range batchesPerSeed {
					c.run(commands.batch(1 + commands.IntN(longestBatch)))
					c.run(inspection())
				}
			})
		}
	}
}

// inspection reads every key, so that a wrong write is caught near its cause.
func inspection() [][]string {
	var commands [][]string
	for _, key := range keys {
		commands = append(commands, []string{"GET", key}, []string{"PEXPIRETIME", key})
	}
	return commands
}

// comparison sends the same commands to both servers.
type comparison struct {
	t           *testing.T
	redis, ours *fixture.Client
	transcript  []string
}

func (c *comparison) run(batch [][]string) {
	for _, client := range []*fixture.Client{c.redis, c.ours} {
		if err := client.Send(batch...); err != nil {
			c.t.Fatal(err)
		}
	}
	for _, command := range batch {
		want, got := c.redis.Reply(), c.ours.Reply()
		c.transcript = append(c.transcript, fmt.Sprintf("%.60q -> %.200v", command, want))
		if !agree(command[0], got, want) {
			recent := c.transcript[max(0, len(c.transcript)-2*longestBatch):]
			c.t.Fatalf("Redis answered\n%s\nbut Corral's last reply was %.200v", strings.Join(recent, "\n"), got)
		}
	}
}

func agree(name string, got, want wire.Value) bool {
	switch name {
	case "KEYS":
		return got.Sorted().String() == want.Sorted().String()
	case "TTL", "EXPIRETIME":
		return agreeInTime(got, want, clockSlack)
	case "PTTL", "PEXPIRETIME":
		return agreeInTime(got, want, clockSlack*1000)
	default:
		return got.String() == want.String()
	}
}

// clockSlack is how many seconds apart the two servers may run one command.
const clockSlack = 10

func agreeInTime(got, want wire.Value, slack int64) bool {
	a, _ := got.Int()
	b, _ := want.Int()
	if got.Kind != want.Kind || a <= 0 || b <= 0 {
		return got.String() == want.String()
	}
	return max(a-b, b-a) <= slack
}
