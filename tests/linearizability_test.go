package tests

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/harness"
	"github.com/corral-cache/corral/tests/internal/wire"
)

// Checking takes time exponential in the number of overlapping operations, so
// there are many short histories of few clients.
const (
	histories        = 15
	historyClients   = 4
	batchesPerClient = 100
	longestBatch     = 2
)

func TestConcurrentClientsAreLinearizable(t *testing.T) {
	model := porcupine.Model{
		Init: func() any { return keyspace{} },
		Step: func(state, input, output any) (bool, any) {
			next := state.(keyspace)
			return input.(operation).apply(&next) == output, next
		},
	}
	eachSharding(t, func(t *testing.T, settings harness.Settings) {
		server := harness.Start(t, settings)
		clients := make([]*fixture.Client, historyClients)
		for i := range clients {
			clients[i] = fixture.Dial(t, server.Addr, wire.RESP2)
		}
		for seed := range uint64(histories) {
			clients[0].Must("FLUSHALL")
			history := observeClients(t, clients, seed)
			if result := porcupine.CheckOperationsTimeout(model, history, time.Minute); result != porcupine.Ok {
				for _, op := range history {
					t.Logf("client %d, %d to %d: %v -> %v", op.ClientId, op.Call, op.Return, op.Input.(operation).args, op.Output)
				}
				t.Fatalf("history %d: %s", seed, result)
			}
		}
	})
}

func observeClients(t *testing.T, clients []*fixture.Client, seed uint64) []porcupine.Operation {
	start := time.Now()
	observed := make([][]porcupine.Operation, len(clients))
	var running sync.WaitGroup
	for id, client := range clients {
		running.Go(func() {
			var err error
			observed[id], err = observe(client.Conn, id, rand.New(rand.NewPCG(seed, uint64(id))), start)
			if err != nil {
				t.Errorf("client %d: %v", id, err)
			}
		})
	}
	running.Wait()
	return slices.Concat(observed...)
}

// observe runs random operations, some of them pipelined, and times each.
func observe(conn *wire.Conn, id int, random *rand.Rand, start time.Time) ([]porcupine.Operation, error) {
	var history []porcupine.Operation
	for range batchesPerClient {
		batch := make([]operation, 1+random.IntN(longestBatch))
		commands := make([][]string, len(batch))
		for i := range batch {
			batch[i] = randomOperation(random)
			commands[i] = batch[i].args
		}
		called := time.Since(start)
		if err := conn.Send(commands...); err != nil {
			return nil, err
		}
		for _, op := range batch {
			reply, err := conn.Receive()
			if err != nil {
				return nil, err
			}
			history = append(history, porcupine.Operation{
				ClientId: id,
				Input:    op,
				Output:   reply.String(),
				Call:     int64(called),
				Return:   int64(time.Since(start)),
			})
		}
	}
	return history, nil
}
