package server

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"
)

// noise returns bytes in which any that is lost, repeated or moved shows.
func noise(size int) string {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b) // It never fails.
	return string(b)
}

func TestBadRequestClosesOnlyItsConnection(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		f := start(t, listen(t), "proto-max-bulk-len", "1mb", "client-query-buffer-limit", "1mb")
		bystander := f.connect()
		for _, test := range []struct{ request, want string }{
			{"*1\r\n$-2\r\nSET after 1\r\n", "invalid bulk length"},
			{"*4000000000\r\n", "invalid multibulk length"},
			{"*1\r\n:1\r\n", "expected '$', got ':'"},
			{"GET \"open\r\nSET after 1\r\n", "unbalanced quotes in request"},
			{strings.Repeat("x", 100<<10), "too big inline request"},
			{"*1\r\n$1048577\r\n", "invalid bulk length"},
			{"*2\r\n" + bulk(noise(600_000)) + "$600000\r\n", "request exceeds client-query-buffer-limit"},
			// A client that sends all of its value before it reads must see the error too.
			{request("SET", "after", noise(8*mebibyte)), "invalid bulk length"},
		} {
			c := f.connect()
			c.call("PING\r\n"+test.request, pong+"-ERR Protocol error: "+test.want+"\r\n")
			c.expectEnd()
			bystander.call("EXISTS after\r\n", ":0\r\n")
		}
	})
}

func TestDismissedClientIsCutOffIfItStays(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		f := start(t, listen(t))
		c := f.connect()
		c.call("QUIT\r\nPING\r\n", ok)
		c.expectEnd()
		eventually(t, "the socket to close", func() bool {
			f.time.Advance(lingerTimeout * time.Millisecond)
			_, err := io.WriteString(c, "PING\r\n")
			return err != nil
		})
	})
}

func TestRequestsOneByteAtATime(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		f := start(t, listen(t))
		c, pacer := f.connect(), f.connect()
		for _, b := range []byte(request("SET", "k", "a\r\nb") + "\nGET k\r\n*0\r\n" + request("PING")) {
			c.send(string(b))
			pacer.call("PING\r\n", pong) // Gives the server time to read the byte alone.
		}
		c.expect(ok + bulk("a\r\nb") + pong)
	})
}

func TestConcurrentPipelinesInRandomPieces(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		f, values := start(t, listen(t)), noise(1<<18)
		for seed := range uint64(8) {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				t.Parallel()
				random := rand.New(rand.NewPCG(seed, 0))
				anySize := func() int { return 1 + random.IntN(1<<random.IntN(18)) }
				var requests, replies strings.Builder
				for range 200 {
					key, value := fmt.Sprint(seed, ":", random.IntN(10)), values[random.IntN(1000):][:anySize()]
					requests.WriteString(request("SET", key, value) + "GET " + key + "\r\n")
					replies.WriteString(ok + bulk(value))
				}
				c := dial(t, f.listeners[0].Addr())
				for rest := requests.String(); rest != ""; {
					n := min(anySize(), len(rest))
					c.send(rest[:n])
					rest = rest[n:]
				}
				c.expect(replies.String())
			})
		}
	})
}

func TestAnnouncedLengthTakesNoMemory(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		f := start(t, listen(t))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range 10 {
			f.connect().call("PING\r\n*2000000000\r\n$500000000\r\nx", pong)
		}
		must(t, f.Close())
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 8*mebibyte {
			t.Errorf("allocated %d bytes", taken)
		}
	})
}

func TestLargeValues(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		c := start(t, listen(t)).connect()
		for _, size := range []int{minBuffer, readSize, maxPooledBuffer, 3 * maxPooledBuffer, 1} {
			value := noise(size)
			c.call(request("SET", "k", value)+"GET k\r\nPI", ok+bulk(value))
			c.call("NG\r\n", pong)
		}
	})
}

func TestReplyOverTheLimitBecomesAnError(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		c, value := start(t, listen(t), "client-reply-limit", "1mb").connect(), noise(600_000)
		c.call(request("SET", "k", value)+"GET k\r\nMGET k k\r\nGET k\r\n",
			ok+bulk(value)+"-ERR reply exceeds maximum allowed size (client-reply-limit)\r\n"+bulk(value))
	})
}

func TestLongPipelineSentBeforeAnyRead(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		c, value := start(t, listen(t)).connect(), noise(50_000)
		// What is left once the server stops running requests is more than the
		// kernel would hold.
		count, echo := 2*maxUnsent/len(value), request("ECHO", value)
		for range count {
			c.send(echo)
			c.send("INCR n\r\n")
		}
		for i := range count {
			c.expect(bulk(value))
			c.expect(fmt.Sprintf(":%d\r\n", i+1))
		}
	})
}

// stick returns once a client that never reads has filled both of its buffers.
// The server's client-backlog-limit must be 1mb.
func (f *fixture) stick(observer *client) (awaitCutOff func()) {
	f.t.Helper()
	stuck := f.connect()
	stuck.call(request("SET", "big", noise(mebibyte))+"CLIENT SETNAME stuck\r\n", ok+ok)
	awaitCutOff = stuck.flood("GET big\r\n")
	eventually(f.t, "full buffers", func() bool {
		requests, replies := observer.backlog("stuck")
		return requests >= mebibyte && replies > maxUnsent
	})
	return awaitCutOff
}

func TestClientThatNeverReads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that the clients share a loop
	overEachTransport(t, func(t *testing.T, listen transport) {
		f := start(t, listen(t), "client-backlog-limit", "1mb")
		other := f.connect()
		awaitCutOff := f.stick(other)

		f.time.Advance((stallTimeout - 1) * time.Millisecond)
		for range 20 {
			if requests, replies := other.backlog("stuck"); requests > mebibyte+queueBuffer || replies > maxUnsent+2*mebibyte {
				t.Fatalf("holding %d bytes of requests and %d of replies", requests, replies)
			}
		}
		if f.connected() != 2 {
			t.Fatal("closed before its time")
		}

		eventually(t, "the stall timeout", func() bool {
			f.time.Advance(stallTimeout * time.Millisecond)
			return f.connected() == 1
		})
		awaitCutOff()
		other.call("PING\r\n", pong)
	})
}

func TestHalfCloseGetsItsReplies(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		f, value := start(t, listen(t)), noise(mebibyte)
		f.connect().call(request("SET", "big", value), ok)
		// The last count is enough to stop requests from running.
		for _, count := range []int{0, 1, maxUnsent/mebibyte + 16} {
			c := f.connect()
			c.send(strings.Repeat("GET big\r\n", count) + "PING\r\n*1\r\n$4\r\nPI")
			must(t, c.CloseWrite())
			for range count {
				c.expect(bulk(value))
			}
			c.expect(pong)
			c.expectEnd()
		}
	})
}

// With both there before the server looks, one event stands for both.
func TestHalfCloseThatArrivesWithTheRequests(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		listener := listen(t)
		c := dial(t, listener.Addr())
		c.send("PING\r\nPING\r\n")
		must(t, c.CloseWrite())
		start(t, listener)
		c.expect(pong + pong)
		c.expectEnd()
	})
}

func TestHalfCloseWhileParkedEndsTheWait(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		c := start(t, listen(t)).park("ECHO early\r\n")
		c.send("ECHO late\r\n")
		must(t, c.CloseWrite())
		c.expect("*4\r\n+wait\r\n$-1\r\n$-1\r\n:")
		c.line()
		c.expect(bulk("early") + bulk("late"))
		c.expectEnd()
	})
}

func TestRequestsBehindAParkedOneKeepTheirOrder(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		f, value := start(t, listen(t)), noise(5*queueBuffer)
		c := f.park("ECHO ea")
		c.send("rly\r\n" + request("ECHO", value))
		f.connect().call("SET k v\r\n", ok)
		c.expect("*4\r\n+hit\r\n" + bulk("v") + "$-1\r\n:-1\r\n" + bulk("early") + bulk(value))
	})
}

func TestDisconnectIsNoticedWhileParkedOrStuck(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		f := start(t, listen(t))
		parked, stuck := f.park(""), f.connect()
		stuck.call(request("SET", "big", noise(mebibyte))+strings.Repeat("GET big\r\n", 50), ok)
		staying := f.connected() - 2
		must(t, parked.Close())
		must(t, stuck.Close())
		eventually(t, "both to be dropped", func() bool { return f.connected() == staying })
	})
}

func TestGetAndSetAllocateNothing(t *testing.T) {
	overEachTransport(t, func(t *testing.T, listen transport) {
		c, value := start(t, listen(t)).connect(), noise(64)
		for _, depth := range []int{1, 64} {
			requests := []byte(strings.Repeat(request("SET", "k", value)+request("GET", "k"), depth))
			want := strings.Repeat(ok+bulk(value), depth)
			got := make([]byte, len(want))
			allocations := testing.AllocsPerRun(200, func() {
				_, err := c.Write(requests)
				if err == nil {
					_, err = io.ReadFull(c.replies, got)
				}
				if err != nil || string(got) != want {
					t.Fatalf("got %.100q, error %v", got, err)
				}
			})
			if allocations != 0 {
				t.Errorf("depth %d: %v allocations for a round trip", depth, allocations)
			}
		}
	})
}
