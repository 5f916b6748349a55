//go:build interop

package interop

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
	"github.com/corral-cache/corral/tests/internal/wire"
)

func TestGoRedis(t *testing.T) {
	socket := fixture.SocketPath(t)
	eachServer(t, func(t *testing.T, server *proc.Server) {
		for network, addr := range map[string]string{"tcp": server.Addr, "unix": socket} {
			for _, protocol := range wire.Protocols() {
				t.Run(fmt.Sprintf("%s/%v", network, protocol), func(t *testing.T) {
					client := redis.NewClient(&redis.Options{
						Network: network, Addr: addr, Protocol: int(protocol), DB: 2, ClientName: "interop",
						// A retry would hide a dropped connection.
						MaxRetries: -1,
					})
					defer client.Close()
					expect(t, client.FlushDB(t.Context()), "OK")
					testHandshake(t, client, protocol)
					testTypedReplies(t, client)
					testPipelineAndScan(t, client)
					testPool(t, client)
				})
			}
		}
	}, "--unixsocket", socket)
}

// result is a go-redis command whose reply is parsed into a T.
type result[T any] interface {
	Args() []any
	Result() (T, error)
}

func expect[T any](t *testing.T, cmd result[T], want T) {
	t.Helper()
	if got, err := cmd.Result(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%.40v: got %.200s, %v; want %.200s", cmd.Args(), fmt.Sprint(got), err, fmt.Sprint(want))
	}
}

func testHandshake(t *testing.T, client *redis.Client, protocol wire.Protocol) {
	info, err := client.ClientInfo(t.Context()).Result()
	if err != nil {
		t.Fatal(err)
	}
	if info.Name != "interop" || info.DB != 2 || info.Resp != int(protocol) || !strings.HasPrefix(info.LibName, "go-redis") {
		t.Errorf("the server knows the client as %+v", info)
	}
	commands, err := client.Command(t.Context()).Result()
	if get := commands["get"]; err != nil || get == nil || !get.ReadOnly || get.FirstKeyPos != 1 {
		t.Errorf("COMMAND describes GET as %+v, %v", get, err)
	}
}

func testTypedReplies(t *testing.T, client *redis.Client) {
	ctx := t.Context()
	if err := client.Get(ctx, "absent").Err(); !errors.Is(err, redis.Nil) {
		t.Errorf("GET of an absent key: got %v, want redis.Nil", err)
	}
	large := strings.Repeat("\x00large\r\n", 1<<19)
	expect(t, client.Set(ctx, "large", large, time.Hour), "OK")
	expect(t, client.GetDel(ctx, "large"), large)

	expect(t, client.SetNX(ctx, "lock", "mine", time.Hour), true)
	expect(t, client.SetNX(ctx, "lock", "yours", time.Hour), false)
	expect(t, client.ExpireAt(ctx, "lock", time.Unix(4102444800, 0)), true)
	expect(t, client.ExpireTime(ctx, "lock"), 4102444800*time.Second)
	expect(t, client.MGet(ctx, "lock", "absent"), []any{"mine", nil})
	expect(t, client.IncrByFloat(ctx, "float", 1.25), 1.25)
	expect(t, client.BitField(ctx, "bits", "INCRBY", "u4", 0, 17, "GET", "u8", 0), []int64{1, 16})
	expect(t, client.ConfigGet(ctx, "databases"), map[string]string{"databases": "16"})
	expect(t, client.LCS(ctx, &redis.LCSQuery{Key1: "lock", Key2: "lock", Idx: true}), &redis.LCSMatch{
		Len:     4,
		Matches: []redis.LCSMatchedPosition{{Key1: redis.LCSPosition{End: 3}, Key2: redis.LCSPosition{End: 3}}},
	})
}

func testPipelineAndScan(t *testing.T, client *redis.Client) {
	const items = 2000
	ctx, pipeline := t.Context(), client.Pipeline()
	reads, unseen := make([]*redis.StringCmd, items), map[string]bool{}
	for i := range reads {
		key := fmt.Sprint("item:", i)
		pipeline.Set(ctx, key, i, 0)
		reads[i], unseen[key] = pipeline.Get(ctx, key), true
	}
	if _, err := pipeline.Exec(ctx); err != nil {
		t.Fatal(err)
	}
	for i, read := range reads {
		expect(t, read, fmt.Sprint(i))
	}

	scan := client.Scan(ctx, 0, "item:*", 0).Iterator()
	for key := range scan.Vals(ctx) {
		delete(unseen, key)
	}
	if scan.Err() != nil || len(unseen) > 0 {
		t.Errorf("SCAN missed %d keys (%v)", len(unseen), scan.Err())
	}
}

func testPool(t *testing.T, client *redis.Client) {
	const workers, increments = 16, 100
	var working sync.WaitGroup
	for range workers {
		working.Go(func() {
			for range increments {
				if err := client.Incr(t.Context(), "shared").Err(); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	working.Wait()
	expect(t, client.Get(t.Context(), "shared"), fmt.Sprint(workers*increments))
}
