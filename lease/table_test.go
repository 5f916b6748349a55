package lease_test

import (
	"strconv"
	"testing"

	"github.com/corral-cache/corral/lease"
)

const cramped = 16 << 10

func TestFloodOfMissingKeysIsBoundedAndSparesLiveLeases(t *testing.T) {
	l := newLimit(t, 2)
	r := newRig(t, cramped)
	live := r.reader("live").limited(l).acquire(lease.Miss)
	r.fillAbsent("popular", r.reader("popular").acquire(lease.Miss))
	for i := range 2000 {
		name := strconv.Itoa(i)
		r.expectValid(r.fillAbsent(name, r.reader(name).limited(l).acquire(lease.Miss)), true)
		r.reader("popular").expect(lease.Absent, "")
		if got := r.Stats().Bytes; got > cramped {
			t.Fatalf("the table holds %d bytes", got)
		}
	}
	r.reader("0").acquire(lease.Miss)
	r.expectValid(r.fill("live", live, "v"), true)
}

func TestTableFullOfLiveLeasesLetsReadersPass(t *testing.T) {
	l := newLimit(t, cramped)
	r := newRig(t, cramped)
	var tokens []lease.Token
	for {
		answer := r.reader(strconv.Itoa(len(tokens))).limited(l).read()
		if answer.Status == lease.Pass {
			break
		}
		tokens = append(tokens, answer.Token)
		if got := r.Stats().Bytes; got > cramped {
			t.Fatalf("the table holds %d bytes", got)
		}
	}
	r.setStale("stale", 1)
	r.reader("stale").limited(l).expect(lease.Stale, "old")
	if len(l.claims) != len(tokens) {
		t.Errorf("%d leases hold %d slots", len(tokens), len(l.claims))
	}

	// Timed-out leases make way, and one that is forgotten cannot fill.
	r.pass(length)
	for i := range tokens {
		r.reader(strconv.Itoa(len(tokens) + i)).read()
	}
	r.expectValid(r.fill("0", tokens[0], "v"), false)
}

func TestAdvanceKeepsToItsBudget(t *testing.T) {
	r := newRig(t, roomy)
	for i := range 100 {
		r.reader(strconv.Itoa(i)).acquire(lease.Miss)
	}
	if work, done := r.Advance(r.now+length, 60); work != 60 || done {
		t.Errorf("the first Advance() = %d, %t", work, done)
	}
	if work, done := r.Advance(r.now+length, 60); work != 40 || !done {
		t.Errorf("the second Advance() = %d, %t", work, done)
	}
}

func TestResetStatsKeepsWhatTheTableHolds(t *testing.T) {
	r := newRig(t, roomy)
	r.reader("k").acquire(lease.Miss)
	r.waiter()
	want := lease.Stats{Loading: 1, Waiters: 1, Bytes: r.Stats().Bytes}
	if r.ResetStats(); r.Stats() != want {
		t.Errorf("got %+v, want %+v", r.Stats(), want)
	}
}
