package commands_test

import (
	"strings"
	"testing"

	"github.com/corral-cache/corral/commands"
	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/expiry"
)

// BenchmarkHotKey reads one 16 KB value from every core, with no sockets. Compare
// its results under -cpu 1,2.
func BenchmarkHotKey(b *testing.B) {
	for _, variant := range []struct{ name, threshold string }{{"copies", "2000"}, {"original", "0"}} {
		b.Run(variant.name, func(b *testing.B) {
			settings := config.Default()
			if err := settings.Set("hotkey-threshold", variant.threshold); err != nil {
				b.Fatal(err)
			}
			engine := commands.NewEngine(settings, expiry.SystemClock{})
			swept := make(chan struct{})
			go func() { engine.Run(b.Context()); close(swept) }()
			b.Cleanup(func() { <-swept; engine.Close() })

			const size = 16 << 10
			caller(b, engine)([]byte("SET hot " + strings.Repeat("v", size) + "\r\n"))
			get := []byte("*2\r\n$3\r\nGET\r\n$3\r\nhot\r\n")
			for call := caller(b, engine); variant.threshold != "0" && engine.Stats().HotKeys.Keys == 0; {
				call(get)
			}

			b.SetBytes(size)
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for call := caller(b, engine); pb.Next(); {
					if len(call(get)) < size {
						b.Error("the value was not found")
					}
				}
			})
		})
	}
}

// caller returns a function that serves requests for a new client.
func caller(b *testing.B, engine *commands.Engine) func(request []byte) (reply []byte) {
	client := engine.Connect(commands.Peer{})
	b.Cleanup(client.Close)
	var batch commands.Batch
	var reply []byte
	return func(request []byte) []byte {
		client.ReadAhead(&batch, request)
		_, reply, _ = client.Serve(&batch, request, reply[:0])
		batch.Reset()
		return reply
	}
}
