package tests

import (
	"testing"
	"time"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/wire"
)

// pastLease outlasts the leases that a scene takes.
const pastLease = 1001 * time.Millisecond

func TestStampedeCausesOneLoad(t *testing.T) {
	const readers = 200
	for name, chill := range map[string]func(*scene){
		"never loaded": func(*scene) {},
		"just expired": func(s *scene) {
			s.admin.Must("SET k old PX 10")
			s.Advance(11 * time.Millisecond)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			chill(s)
			start, replies := make(chan struct{}), make(chan wire.Value, readers)
			for range readers {
				reader := s.dial()
				go func() {
					<-start
					if err := reader.Send([]string{"LEASE.GET", "k", "WAIT", "5000"}); err != nil {
						t.Error(err)
					}
					forward(reader.Conn, replies)
				}()
			}
			close(start)

			token := tokenOf(t, <-replies)
			awaitParked(t, s.admin, readers-1)
			s.admin.Expect("LEASE.SET k "+token+" loaded EX 60", "1")
			for range readers - 1 {
				expectHit(t, <-replies, "loaded")
			}
			awaitParked(t, s.admin, 0)
		})
	}
}

func TestOneWaiterSucceedsAHolder(t *testing.T) {
	const waiters = 20
	for name, leave := range map[string]func(s *scene, holder *fixture.Client, token string){
		"that died": func(s *scene, holder *fixture.Client, _ string) {
			holder.Close()
			s.Advance(pastLease)
		},
		"that released": func(_ *scene, holder *fixture.Client, token string) {
			holder.Expect("LEASE.RELEASE k "+token, "1")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			holder, token := s.hold()
			replies := s.parkCrowd(waiters)

			leave(s, holder, token)
			successor := tokenOf(t, <-replies)
			awaitParked(t, s.admin, waiters-1)

			s.admin.Expect("LEASE.SET k "+successor+" loaded EX 60", "1")
			for range waiters - 1 {
				expectHit(t, <-replies, "loaded")
			}
		})
	}
}

func TestEachTimeoutAdmitsOneWaiterAndTheSlowestLoaderStillFills(t *testing.T) {
	s := newScene(t)
	slowest, token := s.hold()
	replies := s.parkCrowd(4)
	for parked := 3; parked > 0; parked-- {
		s.Advance(pastLease)
		tokenOf(t, <-replies)
		awaitParked(t, s.admin, parked)
	}
	slowest.Expect("LEASE.SET k "+token+" loaded EX 60", "1")
	expectHit(t, <-replies, "loaded")
}

func TestWaiterThatLeftIsNotPromoted(t *testing.T) {
	s := newScene(t)
	holder, token := s.hold()
	leaver, stayer := s.park(), s.park()

	leaver.Close()
	awaitParked(t, s.admin, 1)
	holder.Expect("LEASE.RELEASE k "+token, "1")
	tokenOf(t, stayer.Reply())
}

// The server may notice the disconnect before or after it hands over the token.
// At worst the next waiter is delayed by that token's lease.
func TestWaiterThatLeavesAsItIsPromotedStrandsNobody(t *testing.T) {
	for range 20 {
		s := newScene(t)
		holder, token := s.hold()
		leaver := s.park()
		replies := s.parkCrowd(1)

		holder.Begin("LEASE.RELEASE k " + token)
		leaver.Close()
		holder.Reply()
		fixture.Eventually(t, "the next waiter's turn", func() bool {
			s.Advance(pastLease)
			return len(replies) > 0
		})
		tokenOf(t, <-replies)
		awaitParked(t, s.admin, 0)
	}
}

func TestVoidedFillGoesOnlyToEarlierWaiters(t *testing.T) {
	s := newScene(t)
	holder, token := s.hold()
	earlier := s.park()
	s.admin.Must("DEL k")
	later, last := s.park(), s.park()

	holder.Expect("LEASE.SET k "+token+" outdated EX 60", "0")
	expectHit(t, earlier.Reply(), "outdated")
	s.admin.Expect("EXISTS k", "0")

	later.Expect("LEASE.SET k "+tokenOf(t, later.Reply())+" current EX 60", "1")
	expectHit(t, last.Reply(), "current")
}

// A waiter that read the key again on waking would find it gone.
func TestWaitersGetAValueThatLivesOneMillisecond(t *testing.T) {
	const waiters = 20
	s := newScene(t)
	holder, token := s.hold()
	replies := s.parkCrowd(waiters)

	holder.Expect("LEASE.SET k "+token+" brief PX 1", "1")
	s.Advance(2 * time.Millisecond)
	for range waiters {
		expectHit(t, <-replies, "brief")
	}
	s.admin.Expect("EXISTS k", "0")
}

func TestPlainWriteWakesWaiters(t *testing.T) {
	s := newScene(t)
	s.hold()
	waiter := s.park()

	s.admin.Must("SET k written")
	expectHit(t, waiter.Reply(), "written")
}

func TestWaitEndsOnTime(t *testing.T) {
	s := newScene(t)
	s.hold()
	waiter := s.dial()
	waiter.Begin("LEASE.GET k WAIT 100")
	awaitParked(t, s.admin, 1)

	s.Advance(99 * time.Millisecond)
	if parked := s.admin.Info("blocked_clients"); parked != "1" {
		t.Fatalf("%s clients are parked before the wait is over, want 1", parked)
	}
	s.Advance(2 * time.Millisecond)
	if reply := waiter.Reply(); outcomeOf(reply) != (outcome{status: "wait"}) {
		t.Fatalf("got %v, want to be told to wait", reply)
	}
	awaitParked(t, s.admin, 0)
}
