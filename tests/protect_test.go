package tests

import (
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/harness"
	"github.com/corral-cache/corral/tests/internal/wire"
)

func TestRuleTurnsAStampedeOfPlainGetsIntoOneLoad(t *testing.T) {
	const readers = 200
	s := newSceneWith(t, harness.Settings{"protect": "k"})
	replies := make(chan wire.Value, readers)
	for range readers {
		reader := s.dial()
		reader.Begin("GET k")
		go forward(reader.Conn, replies)
	}
	if first := (<-replies).String(); first != "nil" {
		t.Fatalf("the first reader got %s", first)
	}
	awaitParked(t, s.admin, readers-1)
	s.admin.Must("SET k loaded EX 60")
	for range readers - 1 {
		if got := <-replies; got.Text != "loaded" {
			t.Fatalf("a waiter got %v", got)
		}
	}
	if granted := infoInt(t, s.admin, "leases_granted"); granted != 1 {
		t.Errorf("%d leases were granted", granted)
	}
}

func TestPlainWaitCountsFromTheGrant(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"protect": "k wait=500ms lease=10s"})
	s.dial().Expect("GET k", "nil")
	early := s.parkOn("GET k")
	s.Advance(499 * time.Millisecond)
	late := s.parkOn("GET k")
	s.Advance(time.Millisecond)
	expectReply(t, early, "nil")
	expectReply(t, late, "nil")

	// Nobody parks for the rest of the lease, and then it starts over.
	s.Advance(9499 * time.Millisecond)
	late.Expect("GET k", "nil")
	s.Advance(time.Millisecond)
	late.Expect("GET k", "nil")
	s.parkOn("GET k")
}

// Two workers that each miss one key and then read the other's would otherwise
// wait for each other.
func TestPlainHolderIsNotParkedUntilItHasFilled(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"protect": "*"})
	first, second := s.dial(), s.dial()
	first.Expect("GET a", "nil")
	second.Expect("GET b", "nil")
	first.Expect("GET b", "nil")
	second.Expect("GET a", "nil")

	first.Must("SET a v")
	first.Begin("GET b")
	awaitParked(t, s.admin, 1)
	second.Must("SET b v")
	expectReply(t, first, `"v"`)
}

func TestCrossedLoadsEndWithTheirWaits(t *testing.T) {
	s := newScene(t)
	first, second := s.dial(), s.dial()
	tokenA, tokenB := tokenOf(t, first.Must("LEASE.GET a")), tokenOf(t, second.Must("LEASE.GET b"))
	first.Begin("LEASE.GET b WAIT 100")
	second.Begin("LEASE.GET a WAIT 200")
	awaitParked(t, s.admin, 2)

	s.Advance(100 * time.Millisecond)
	if got := outcomeOf(first.Reply()); got.status != "wait" {
		t.Fatalf("got %v, want wait", got)
	}
	first.Expect("LEASE.SET a "+tokenA+" v EX 60", "1")
	expectHit(t, second.Reply(), "v")
	second.Expect("LEASE.SET b "+tokenB+" v EX 60", "1")
}

func TestEndOfALoadReachesEveryWaiterAtOnce(t *testing.T) {
	for ending, status := range map[string]string{
		"LEASE.NIL k %s PX 1":        "absent",
		"LEASE.RELEASE k %s RETRY 1": "fail",
		"LEASE.RELEASE k %s PASS 1":  "pass",
	} {
		t.Run(status, func(t *testing.T) {
			const waiters = 10
			s := newSceneWith(t, harness.Settings{"protect": "k"})
			holder, token := s.hold()
			replies, plain := s.parkCrowd(waiters), s.parkOn("GET k")
			holder.Expect(fmt.Sprintf(ending, token), "1")
			s.Advance(time.Second) // They get it even if it is over when they run.
			for range waiters {
				if got := outcomeOf(<-replies); got != (outcome{status: status}) {
					t.Fatalf("got %v, want %s", got, status)
				}
			}
			expectReply(t, plain, "nil")
		})
	}
}

func TestTimeoutRacingAFillStrandsNobody(t *testing.T) {
	s := newScene(t)
	for range 50 {
		holder, token := s.hold()
		first, second := s.park(), s.park()
		holder.Begin("LEASE.SET k " + token + " v EX 60")
		s.Advance(pastLease)
		expectReply(t, holder, "1")
		// The first waiter gets the value, or a lease that the fill has voided.
		if got := first.Reply(); outcomeOf(got).token != "" {
			first.Expect("LEASE.SET k "+tokenOf(t, got)+" late EX 60", "0")
		} else {
			expectHit(t, got, "v")
		}
		expectHit(t, second.Reply(), "v")
		s.admin.Must("DEL k")
		awaitParked(t, s.admin, 0)
	}
}

func TestColdKeysGetSlotsInOrderOfArrival(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"max-loads": "1"})
	key, token := "first", tokenOf(t, s.dial().Must("LEASE.GET first"))
	var waiters []*fixture.Client
	for i := range 8 {
		waiters = append(waiters, s.parkOn(fmt.Sprintf("LEASE.GET k%d WAIT 60000", i)))
	}
	waiters[3].Close()
	awaitParked(t, s.admin, 7)
	for i, waiter := range waiters {
		if i != 3 {
			s.admin.Expect("LEASE.SET "+key+" "+token+" v EX 60", "1")
			key, token = fmt.Sprintf("k%d", i), tokenOf(t, waiter.Reply())
		}
	}
}

func TestPlainGetWaitsForASlotOnlySoLong(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"protect": "* max-loads=1 wait=500ms"})
	token := tokenOf(t, s.dial().Must("LEASE.GET held"))
	waiter := s.parkOn("GET k")
	s.Advance(500 * time.Millisecond)
	expectReply(t, waiter, "nil")

	// A missing row is never filled, so its lease frees the slot after the wait.
	s.admin.Expect("LEASE.RELEASE held "+token, "1")
	waiter.Expect("GET missing", "nil")
	next := s.parkOn("LEASE.GET next WAIT 60000")
	s.Advance(500 * time.Millisecond)
	tokenOf(t, next.Reply())
}

func TestRaisingMaxLoadsAdmitsWaiters(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"max-loads": "1"})
	s.hold()
	waiter := s.parkOn("LEASE.GET other WAIT 60000")
	s.admin.Must("CONFIG SET max-loads 0")
	tokenOf(t, waiter.Reply())
}

func TestColdStartNeverExceedsMaxLoads(t *testing.T) {
	const limit, workers, keys = 5, 40, 1000
	s := newSceneWith(t, harness.Settings{"max-loads": strconv.Itoa(limit)})
	var loading, loads, next atomic.Int64
	var wg sync.WaitGroup
	for range workers {
		conn := s.dial().Conn
		wg.Go(func() {
			// Each key is wanted twice.
			for n := next.Add(1) - 1; n < 2*keys; n = next.Add(1) - 1 {
				key := strconv.FormatInt(n/2, 10)
				reply, err := conn.Do("LEASE.GET", key, "WAIT", "60000")
				got := outcomeOf(reply)
				if err == nil && got.token != "" {
					loads.Add(1)
					if now := loading.Add(1); now > limit {
						t.Errorf("%d loads at once", now)
					}
					_, _ = conn.Do("PING") // The load takes a while. A failure shows next.
					loading.Add(-1)
					_, err = conn.Do("LEASE.SET", key, got.token, "v", "EX", "60")
				} else if got.value != "v" {
					t.Errorf("key %s: got %v", key, reply)
				}
				if err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
	if loads.Load() != keys {
		t.Errorf("%d loads for %d keys", loads.Load(), keys)
	}
}

func TestFloodOfMissingKeysIsBoundedAndLeaksNoSlot(t *testing.T) {
	const limit = 1 << 20
	s := newSceneWith(t, harness.Settings{"lease-memory-limit": strconv.Itoa(limit), "protect": "*", "max-loads": "100000"})
	pipeline(t, s.admin, 20_000, func(i int) string { return fmt.Sprintf("GET missing:%d", i) })
	if used := infoInt(t, s.admin, "used_memory"); used == 0 || used > limit {
		t.Errorf("the leases take %d bytes, with a limit of %d", used, limit)
	}
	s.admin.Expect("LEASE.GET missing:12345678", "[+pass nil nil 0]")

	s.Advance(10 * time.Second)
	fixture.Eventually(t, "the leases to end", func() bool { return s.admin.Info("used_memory") == "0" })
	s.admin.Must("CONFIG SET max-loads 1")
	tokenOf(t, s.admin.Must("LEASE.GET k"))
}

func TestLeaseReaderWaitsForAPlainOneOnlyAsLongAsOthersDo(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"protect": "k wait=500ms"})
	s.dial().Expect("GET k", "nil")
	waiter := s.park()
	s.Advance(500 * time.Millisecond)
	waiter.Expect("LEASE.NIL k "+tokenOf(t, waiter.Reply())+" EX 5", "1")
}

func TestMissingRowsDoNotCrowdOutOtherLeases(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"lease-memory-limit": "1mb", "protect": "*"})
	pipeline(t, s.admin, 20_000, func(i int) string { return fmt.Sprintf("GET missing:%d", i) })
	s.Advance(500 * time.Millisecond)
	fixture.Eventually(t, "the loads to end", func() bool { return s.admin.Info("loads_in_flight") == "0" })
	tokenOf(t, s.admin.Must("LEASE.GET missing:12345678"))
}

func TestManyReadersOfAnAgeingValueGetOneToken(t *testing.T) {
	for name, age := range map[string]time.Duration{"early": 9 * time.Second, "stale": 11 * time.Second} {
		t.Run(name, func(t *testing.T) {
			const readers = 50
			s := newScene(t)
			holder, token := s.hold()
			holder.Expect("LEASE.SET k "+token+" v EX 10 GRACE 10", "1")
			s.Advance(age)
			replies, tokens := make(chan wire.Value, readers), 0
			for range readers {
				reader := s.dial()
				go func() {
					reply, _ := reader.Do("LEASE.GET", "k", "BETA", "1e30") // A failure has no value.
					replies <- reply
				}()
			}
			for range readers {
				if got := outcomeOf(<-replies); got.value != "v" {
					t.Errorf("got %v", got)
				} else if got.token != "" {
					tokens++
				}
			}
			if tokens != 1 {
				t.Errorf("%d readers got a token", tokens)
			}
		})
	}
}

// The read and the parking are under one lock, so the fill comes before or after.
func TestFillRacingAReaderIsNeverMissed(t *testing.T) {
	s := newScene(t)
	holder, reader := s.dial(), s.dial()
	for range 500 {
		token := tokenOf(t, holder.Must("LEASE.GET k"))
		reader.Begin("LEASE.GET k WAIT 3600000")
		holder.Expect("LEASE.SET k "+token+" v EX 60", "1")
		expectHit(t, reader.Reply(), "v")
		holder.Must("DEL k")
	}
}
