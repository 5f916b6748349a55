package lease_test

import (
	"testing"

	"github.com/corral-cache/corral/lease"
)

func TestHoldersAndReadersThatCannotWaitAreNotParked(t *testing.T) {
	r := newRig(t, roomy)
	holder := r.reader("k").waiting(patience)
	holder.acquire(lease.Miss)
	holder.expect(lease.Wait, "")

	c := r.reader("k").waiting(patience)
	c.Immediate = true
	c.expect(lease.Wait, "")
	c.Immediate, c.Reader.CannotWait = false, true
	c.expect(lease.Wait, "")
}

func TestWaitCountsFromArrival(t *testing.T) {
	r := newRig(t, roomy)
	r.reader("k").acquire(lease.Miss)
	c, end := r.reader("k").waiting(100), r.now+100
	c.expectFor(lease.Parked, "", end)
	r.pass(99)
	c.expectFor(lease.Parked, "", end)
	r.pass(1)
	c.expect(lease.Wait, "")
}

func TestFirstWaiterSucceedsADeadHolder(t *testing.T) {
	r := newRig(t, roomy)
	r.reader("k").acquire(lease.Miss)
	first, second := r.waiter(), r.waiter()
	first.expectFor(lease.Parked, "", r.now+length)

	r.now += length // No sweep is needed.
	r.reader("k").expect(lease.Wait, "")
	second.expect(lease.Parked, "")
	first.acquire(lease.Miss)
	second.awake().expectFor(lease.Parked, "", r.now+length)
}

func TestWaiterThatLeavesAsItIsPromotedPassesItsTurnOn(t *testing.T) {
	for name, leave := range map[string]func(*reader){
		"disconnects": (*reader).withdraw,
		"stops waiting": func(c *reader) {
			c.Reader.CannotWait = true
			c.expect(lease.Wait, "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, roomy)
			token := r.reader("k").acquire(lease.Miss)
			first, second := r.waiter(), r.waiter()
			r.release("k", token, 0, 0)
			leave(first.awake())
			second.awake().acquire(lease.Miss)
		})
	}
}

func TestWithdrawalDiscardsAHandedAnswer(t *testing.T) {
	r := newRig(t, roomy)
	token := r.reader("k").acquire(lease.Miss)
	c := r.waiter()
	r.fill("k", token, "v")
	c.withdraw()
	c.name = "other"
	c.acquire(lease.Miss)
}

func TestColdKeysOverTheLimitWaitInArrivalOrder(t *testing.T) {
	l := newLimit(t, 1)
	r := newRig(t, roomy)
	token := r.reader("a").limited(l).acquire(lease.Miss)
	r.setStale("stale", 1)
	r.reader("stale").limited(l).expect(lease.Stale, "old")
	r.reader("impatient").limited(l).expect(lease.Wait, "")
	var queue []*reader
	for _, name := range []string{"b", "c", "d"} {
		c := r.reader(name).limited(l).waiting(patience)
		c.expect(lease.Parked, "")
		queue = append(queue, c)
	}

	r.fill("a", token, "v")
	queue[1].expect(lease.Parked, "")
	queue[0].awake().withdraw()
	queue[1].awake().acquire(lease.Miss)
	r.pass(length)
	queue[2].awake().acquire(lease.Miss)
}
