package lease_test

import (
	"math"
	"testing"

	"github.com/corral-cache/corral/lease"
)

func TestColdReadersShareOneLoad(t *testing.T) {
	r := newRig(t, roomy)
	token := r.reader("k").acquire(lease.Miss)
	var waiters []*reader
	for range 200 {
		waiters = append(waiters, r.waiter())
	}
	r.pass(40)
	if got, want := r.Info(key("k"), r.now), (lease.Info{LeaseLeft: length - 40, Waiters: 200}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}

	value := []byte("v")
	if loadTime, valid := r.Fill(key("k"), token, value, ttl, r.now); loadTime != 40 || !valid {
		t.Fatalf("Fill() = %d, %t", loadTime, valid)
	}
	// The caller reuses its buffer, and the entry is gone before anyone wakes.
	clear(value)
	for _, w := range waiters {
		w.awake().expectFor(lease.Hit, "v", ttl)
	}
	if s := r.Stats(); s.Granted != 1 || s.Filled != 1 || !r.Empty() {
		t.Errorf("got %+v", s)
	}
}

func TestRetryGrowsWithTheLoadAndEndsWithTheLease(t *testing.T) {
	r := newRig(t, roomy)
	r.reader("k").acquire(lease.Miss)
	r.reader("k").expectFor(lease.Wait, "", 10)
	r.pass(400)
	r.reader("k").expectFor(lease.Wait, "", 200)
	r.pass(length - 403)
	r.reader("k").expectFor(lease.Wait, "", 3)
}

func TestStaleValueIsServedWhileOneReaderReloads(t *testing.T) {
	r := newRig(t, roomy)
	r.setStale("k", 30)
	token := r.reader("k").acquire(lease.Stale)
	r.reader("k").waiting(patience).expectFor(lease.Stale, "old", 30)

	picky := r.reader("k").waiting(patience)
	picky.MaxStale = 30
	picky.expect(lease.Stale, "old")
	picky.MaxStale = 29
	picky.expect(lease.Parked, "")
	r.expectValid(r.fill("k", token, "new"), true)
	picky.awake().expect(lease.Hit, "new")
}

func TestEarlyRefresh(t *testing.T) {
	const certain = math.MaxFloat64
	for _, test := range []struct {
		name           string
		left, loadTime int64
		beta           float64
		chosen         bool
	}{
		{"second half of the TTL", ttl / 2, 1, certain, true},
		{"first half of the TTL", ttl/2 + 1, 1, certain, false},
		{"last millisecond", 0, 1, 1, true},
		{"quick load", ttl / 2, 1, 1, false},
		{"turned off", 0, 1, 0, false},
		{"no load was measured", 0, 0, certain, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := newRig(t, roomy)
			r.values["k"] = lease.Cached{Value: []byte("v"), Millis: test.left, TTL: ttl, LoadTime: test.loadTime}
			c := r.reader("k")
			c.Beta = test.beta
			if test.chosen {
				c.acquire(lease.Hit)
			}
			c.expectFor(lease.Hit, "v", test.left)
			if got := r.Stats().EarlyRefreshes; (got == 1) != test.chosen {
				t.Errorf("%d early refreshes were counted", got)
			}
		})
	}
}

func TestRetryWithTheSameNonceGetsTheSameToken(t *testing.T) {
	r := newRig(t, roomy)
	c, retry, other := r.reader("k"), r.reader("k"), r.reader("k")
	c.Nonce, retry.Nonce, other.Nonce = []byte("a"), []byte("a"), []byte("b")
	token := c.acquire(lease.Miss)
	r.pass(100)
	if got := retry.read(); got.Token != token || got.Millis != length-100 {
		t.Errorf("the retry got %+v, want token %d with %d left", got, token, length-100)
	}
	other.expect(lease.Wait, "")
	r.pass(length)
	if retry.acquire(lease.Miss) == token {
		t.Error("a retry after the timeout got the old token")
	}
}

func TestPlainReadersParkUntilTheWrite(t *testing.T) {
	r := newRig(t, roomy)
	r.reader("k").plain().expect(lease.Miss, "")
	first, second := r.reader("k").plain(), r.reader("k").plain()
	first.expect(lease.Parked, "")
	second.expect(lease.Parked, "")
	r.expectValid(r.fill("k", 0, "forged"), false)
	r.set("k", "v")
	second.awake().expect(lease.Hit, "v")
	first.awake().expect(lease.Hit, "v")
	if !r.Empty() {
		t.Error("the write did not end the plain lease")
	}
}

func TestPlainWaitCountsFromTheGrant(t *testing.T) {
	l := newLimit(t, 1)
	r := newRig(t, roomy)
	holder := r.reader("k").plain().limited(l)
	holder.expect(lease.Miss, "")
	end := r.now + holder.Wait
	r.pass(100)
	c := r.reader("k").plain()
	c.expectFor(lease.Parked, "", end)

	r.pass(end - r.now)
	c.expect(lease.Wait, "")
	r.reader("k").plain().expect(lease.Wait, "")
	if len(l.claims) != 0 || r.Stats().Loading != 0 {
		t.Error("a row that is never filled still counts as loading")
	}
}

func TestPlainHolderIsNotParkedOnAnyKey(t *testing.T) {
	r := newRig(t, roomy)
	r.reader("other").acquire(lease.Miss)
	c := r.reader("k").plain()
	c.expect(lease.Miss, "")
	c.name = "other"
	c.expect(lease.Wait, "")
	r.set("k", "v")
	c.expect(lease.Parked, "")
}

func TestOnePlainReaderIsDeniedTheStaleValue(t *testing.T) {
	r := newRig(t, roomy)
	r.setStale("k", 1)
	r.reader("k").plain().expect(lease.Miss, "")
	r.pass(length - 1)
	r.reader("k").plain().expect(lease.Stale, "old")
	r.pass(1)
	r.reader("k").plain().expect(lease.Miss, "")
}

func TestEmptyNonceIsNoNonce(t *testing.T) {
	r := newRig(t, roomy)
	r.reader("k").acquire(lease.Miss)
	c := r.reader("k")
	c.Nonce = []byte{}
	c.expect(lease.Wait, "")
}

func TestReaderThatRecoversATokenIsNotParkedBehindIt(t *testing.T) {
	r := newRig(t, roomy)
	lost, retry := r.reader("k"), r.reader("k").waiting(patience)
	lost.Nonce, retry.Nonce = []byte("a"), []byte("a")
	lost.acquire(lease.Miss)
	retry.acquire(lease.Miss)
	retry.Nonce = nil
	retry.expect(lease.Wait, "")
}
