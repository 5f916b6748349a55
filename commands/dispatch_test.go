package commands_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/corral-cache/corral/commands"
)

func TestIncompleteRequestWaitsForTheRest(t *testing.T) {
	p := newFixture(t).connect()
	p.expect("PING\r\n\r\n*0\r\n*2\r\n$4\r\nECHO\r\n$2\r\nh", pong, commands.Drained)
	p.expect("", "", commands.Drained)
	p.expect("i\r\n", "$2\r\nhi\r\n", commands.Drained)
}

func TestNothingRunsAfterTheEnd(t *testing.T) {
	f := newFixture(t)
	for request, reply := range map[string]string{
		"QUIT\r\n":      ok,
		"*1\r\n$-2\r\n": "-ERR Protocol error: invalid bulk length\r\n",
	} {
		f.connect().expect("PING\r\n"+request+"SET k v\r\n", pong+reply, commands.Closing)
		f.connect().expect("GET k\r\n", null, commands.Drained)
	}
}

func TestRequestsReadAheadSeeWhatRanBeforeThem(t *testing.T) {
	newFixture(t).connect().expect("SET k 0\r\nSELECT 1\r\nGET k\r\nSET k 1\r\nSWAPDB 0 1\r\nGET k\r\nFLUSHALL\r\nGET k\r\n",
		ok+ok+null+ok+ok+"$1\r\n0\r\n"+ok+null, commands.Drained)
}

func TestLargeRepliesYield(t *testing.T) {
	p := newFixture(t).connect()
	p.expect("SETRANGE k 99999 x\r\n", ":100000\r\n", commands.Drained)
	value := "$100000\r\n" + strings.Repeat("\x00", 99999) + "x\r\n"
	p.expect("GET k\r\nINCR n\r\nGET k\r\n*2\r\n$4\r\nINCR\r\n", value, commands.Yielded)
	p.expect("", ":1\r\n"+value, commands.Yielded)
	p.expect("$1\r\nn\r\n", ":2\r\n", commands.Drained)
}

// Clients that share a batch must be told what each would be told alone.
func TestSharedBatchKeepsClientsApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	together, apart := newFixture(t), newFixture(t, "shards", "1")
	var sharing, alone [4]*peer
	for i := range sharing {
		sharing[i], alone[i] = together.connect(), apart.connect()
	}
	var batch commands.Batch
	for round := range 200 {
		var inputs [len(sharing)]string
		for i, p := range sharing {
			inputs[i] = randomPipeline(random)
			p.readAhead(&batch, inputs[i])
		}
		for i, p := range sharing {
			if got, want := p.serve(&batch), alone[i].turn(inputs[i]); got != want {
				t.Fatalf("round %d, %q:\n got %q\nwant %q", round, inputs[i], got, want)
			}
		}
		batch.Reset()
	}
}

func randomPipeline(random *rand.Rand) string {
	forms := []string{"GET #", "INCR #", "SET # #", "DEL # #", "MSET # # # #", "RENAME # #", "SELECT #", "GET", "NOPE #", ""}
	forms = append(forms, "EXISTS"+strings.Repeat(" #", 70))
	var pipeline strings.Builder
	for range random.IntN(1 << random.IntN(8)) {
		for _, c := range forms[random.IntN(len(forms))] + "\r\n" {
			if c == '#' {
				c = '0' + random.Int32N(4)
			}
			pipeline.WriteRune(c)
		}
	}
	return pipeline.String()
}

// park returns a client that waits for k, with a PING on either side.
func (f *fixture) park() *peer {
	f.t.Helper()
	p := f.connect()
	p.expect("PING\r\nLEASE.GET k WAIT 100\r\nPING\r\n", pong, commands.Parked)
	return p
}

func TestParkedRequest(t *testing.T) {
	for name, test := range map[string]struct {
		end    func(*fixture, *peer)
		wakes  bool
		status string
	}{
		"a write":      {func(f *fixture, _ *peer) { f.connect().turn("SET k v\r\n") }, true, "hit"},
		"its timeout":  {func(f *fixture, _ *peer) { f.clock.Advance(time.Millisecond) }, true, "wait"},
		"a half-close": {func(_ *fixture, p *peer) { p.StopWaiting() }, false, "wait"},
	} {
		t.Run("is ended by "+name, func(t *testing.T) {
			f := newFixture(t)
			f.connect().turn("LEASE.GET k\r\n")
			p := f.park()
			f.clock.Advance(99 * time.Millisecond)
			p.expect("", "", commands.Parked) // A needless wake-up does not restart the wait.

			if test.end(f, p); p.woken != test.wakes {
				t.Fatalf("woken: %t", p.woken)
			}
			got := p.turn("")
			if !strings.HasPrefix(got, "*4\r\n+"+test.status+"\r\n") || !strings.HasSuffix(got, pong) {
				t.Errorf("got %q", got)
			}
			if parked := f.Stats().Clients.Parked; parked != 0 {
				t.Errorf("%d clients are still parked", parked)
			}
		})
	}
}

func TestClosedClientIsNotWoken(t *testing.T) {
	f := newFixture(t)
	loader := f.connect()
	loader.turn("LEASE.GET k\r\n")
	p := f.park()
	p.close()
	loader.expect("SET k v\r\n", ok, commands.Drained)
	if f.clock.Advance(time.Hour); p.woken {
		t.Error("woken")
	}
}

func TestChangedLimitReachesClientsThatAreConnected(t *testing.T) {
	f := newFixture(t)
	p := f.connect()
	p.expect("PING\r\n", pong, commands.Drained)
	f.connect().expect("CONFIG SET proto-max-bulk-len 1mb\r\n", ok, commands.Drained)
	p.expect(fmt.Sprintf("*1\r\n$%d\r\n", 1<<20+1), "-ERR Protocol error: invalid bulk length\r\n", commands.Closing)
}

func TestTrafficOutlastsItsClient(t *testing.T) {
	const requests, replies = "PING\r\nECHO\r\n", pong + "-ERR wrong number of arguments for 'echo' command\r\n"
	f := newFixture(t)
	p := f.connect()
	p.expect(requests, replies, commands.Drained)
	p.close()
	want := commands.ClientStats{Traffic: commands.Traffic{
		Connections: 1, Commands: 1, Errors: 1, BytesIn: int64(len(requests)), BytesOut: int64(len(replies)),
	}}
	if got := f.Stats().Clients; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestReplyLimitLosesNoValue(t *testing.T) {
	const size = 2 << 20
	p := newFixture(t, "client-reply-limit", "1mb").connect()
	for _, take := range []string{"GETDEL k", "GETSET k v", "SET k v GET", "GETEX k PXAT 1"} {
		p.turn("SETRANGE k 2097151 v\r\n")
		if got := p.turn(take + "\r\n"); len(got) < size {
			t.Errorf("%s: got %.100q", take, got)
		}
	}
}
