package commands_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/redcon"

	"github.com/corral-cache/corral/commands"
	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/expiry"
)

// BenchmarkPipeline times one command at depth 64 over a million keys, with no
// sockets. "make pgo" also takes its profile from this.
func BenchmarkPipeline(b *testing.B) {
	const keys, depth = 1 << 20, 64
	engine := commands.NewEngine(config.Default(), expiry.SystemClock{})
	b.Cleanup(engine.Close)
	value := strings.Repeat("v", 64)
	for _, command := range []string{
		"SET <key> <value>", "GET <key>", "SET <key> <value> EX 3600", "EXPIRE <key> 3600",
		"SET <key> <value> EX 3600 GRACE 60", "LEASE.GET <key>", "LEASE.GET <key> WAIT 100",
		"SET <key> 0", "INCR <key>",
	} {
		pipelines := make([][]byte, keys/depth)
		for i, key := range rand.New(rand.NewPCG(1, 1)).Perm(keys) {
			p := &pipelines[i/depth]
			words := strings.Fields(command)
			*p = redcon.AppendArray(*p, len(words))
			for _, word := range words {
				switch word {
				case "<key>":
					word = fmt.Sprintf("key:%012d", key)
				case "<value>":
					word = value
				}
				*p = redcon.AppendBulkString(*p, word)
			}
		}
		b.Run(command, func(b *testing.B) {
			call := caller(b, engine)
			for _, p := range pipelines {
				if reply := call(p); reply[0] == '-' {
					b.Fatalf("%.100s", reply)
				}
			}
			b.ReportAllocs()
			b.ResetTimer()
			for i := 0; i < b.N; i += depth {
				call(pipelines[i/depth%len(pipelines)])
			}
		})
	}
}
