package lease_test

import (
	"testing"

	"github.com/corral-cache/corral/lease"
)

var invalidations = map[string]func(*rig){
	"Void":   func(r *rig) { r.del("k") },
	"Stored": func(r *rig) { r.Stored(key("k"), r.now) },
	"VoidDB": func(r *rig) { r.VoidDB(0, r.now) },
}

func TestInvalidationVoidsLiveAndLapsedTokens(t *testing.T) {
	for name, invalidate := range invalidations {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, roomy)
			lapsed := r.reader("k").acquire(lease.Miss)
			r.pass(length)
			live := r.reader("k").acquire(lease.Miss)
			invalidate(r)
			if !r.Info(key("k"), r.now).Voided {
				t.Error("Info does not show the void")
			}
			r.expectValid(r.Extend(key("k"), live, length, r.now), false)
			r.expectValid(r.fillAbsent("k", lapsed), false)
			r.reader("k").expect(lease.Wait, "") // The voided lease keeps its place.
			r.expectValid(r.fill("k", live, "old"), false)
			r.reader("k").acquire(lease.Miss)
		})
	}
}

func TestVoidedLoadReachesOnlyEarlierWaiters(t *testing.T) {
	r := newRig(t, roomy)
	token := r.reader("k").acquire(lease.Miss)
	early := r.waiter()
	r.del("k")
	middle := r.waiter()
	r.del("k")
	r.expectValid(r.fill("k", token, "v1"), false)
	early.awake().expect(lease.Hit, "v1")

	// Deletions outrun the loads, yet each waiter is served by the next load.
	late := r.waiter()
	token = middle.awake().acquire(lease.Miss)
	r.del("k")
	last := r.waiter()
	r.expectValid(r.fillAbsent("k", token), false)
	late.awake().expect(lease.Absent, "")
	last.awake().acquire(lease.Miss)
}

func TestTokenServesOnceAndOnlyForItsKey(t *testing.T) {
	r := newRig(t, roomy)
	token := r.reader("k").acquire(lease.Miss)
	r.reader("other").acquire(lease.Miss)
	r.expectValid(r.fill("other", token, "v"), false)

	elsewhere := lease.Key{DB: 1, Name: []byte("k")}
	r.Read(elsewhere, lease.Cached{}, &r.reader("k").Request, r.now)
	r.expectValid(r.Release(elsewhere, token, 0, 0, r.now), false)
	r.VoidDB(1, r.now)

	later := newRig(t, roomy)
	later.reader("k").acquire(lease.Miss)
	later.expectValid(later.fill("k", token, "v"), false)

	r.expectValid(r.release("k", token, 0, 0), true)
	newer := r.reader("k").acquire(lease.Miss)
	r.expectValid(r.fill("k", token, "v"), false)
	r.expectValid(r.fill("k", newer, "v"), true)
}

func TestSlowLoaderFillsAndVoidsTheRest(t *testing.T) {
	r := newRig(t, roomy)
	var tokens []lease.Token
	for range 40 {
		r.pass(length)
		tokens = append(tokens, r.reader("k").acquire(lease.Miss))
	}
	c := r.waiter()
	r.expectValid(r.fill("k", tokens[0], "first"), true)
	c.awake().expect(lease.Hit, "first")
	for _, token := range tokens[1:] {
		r.expectValid(r.fill("k", token, "later"), false)
	}
	if s := r.Stats(); s.TimedOut != 39 || s.Filled != 1 || s.Rejected != 39 {
		t.Errorf("got %+v", s)
	}
}

func TestFillBeatsTheWaiterThatATimeoutWoke(t *testing.T) {
	r := newRig(t, roomy)
	token := r.reader("k").acquire(lease.Miss)
	c := r.waiter()
	r.pass(length)
	r.expectValid(r.fill("k", token, "v"), true)
	c.awake().expect(lease.Hit, "v")
}

func TestExtendMovesTheTimeout(t *testing.T) {
	r := newRig(t, roomy)
	token := r.reader("k").acquire(lease.Miss)
	c := r.waiter()
	r.expectValid(r.Extend(key("k"), token+1, 1, r.now), false)
	for _, left := range []int64{3 * length, 5} {
		r.expectValid(r.Extend(key("k"), token, left, r.now), true)
		c.awake().expectFor(lease.Parked, "", r.now+left)
		r.pass(left - 1)
	}
	r.pass(1)
	r.expectValid(r.Extend(key("k"), token, length, r.now), false)
	c.awake().acquire(lease.Miss)
}

func TestBareReleasePromotesOneWaiter(t *testing.T) {
	r := newRig(t, roomy)
	token := r.reader("k").acquire(lease.Miss)
	first, second := r.waiter(), r.waiter()
	r.expectValid(r.release("k", token, 0, 0), true)
	if second.woken {
		t.Error("the release woke more than one waiter")
	}
	first.awake().acquire(lease.Miss)
	second.expect(lease.Parked, "")
}

func TestVerdictAnswersEveryoneUntilItEnds(t *testing.T) {
	for _, verdict := range []lease.Status{lease.Fail, lease.Pass, lease.Absent} {
		t.Run(verdict.String(), func(t *testing.T) {
			r := newRig(t, roomy)
			token := r.reader("k").acquire(lease.Miss)
			waiters := []*reader{r.waiter(), r.waiter()}
			if verdict == lease.Absent {
				r.expectValid(r.fillAbsent("k", token), true)
			} else {
				r.expectValid(r.release("k", token, verdict, ttl), true)
			}
			for _, c := range waiters {
				c.awake().expectFor(verdict, "", ttl)
			}
			r.pass(ttl - 1)
			r.reader("k").waiting(patience).expectFor(verdict, "", 1)
			if got, want := r.Info(key("k"), r.now), (lease.Info{Verdict: verdict, VerdictLeft: 1}); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
			r.now++
			r.reader("k").acquire(lease.Miss)
		})
	}
}

func TestStaleValueIsServedDuringRetryButNotDuringPass(t *testing.T) {
	r := newRig(t, roomy)
	r.setStale("k", 1)
	r.release("k", r.reader("k").acquire(lease.Stale), lease.Fail, 100)
	r.reader("k").expect(lease.Stale, "old")
	r.pass(100)
	r.release("k", r.reader("k").acquire(lease.Stale), lease.Pass, 100)
	r.reader("k").expect(lease.Pass, "")
}

func TestWriteEndsPassAndAbsenceButNotRetry(t *testing.T) {
	for name, invalidate := range invalidations {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, roomy)
			r.release("k", r.reader("k").acquire(lease.Miss), lease.Pass, ttl)
			invalidate(r)
			r.fillAbsent("k", r.reader("k").acquire(lease.Miss))
			invalidate(r)
			token := r.reader("k").acquire(lease.Miss)
			invalidate(r)
			r.release("k", token, lease.Pass, ttl) // Too late.
			r.release("k", r.reader("k").acquire(lease.Miss), lease.Fail, ttl)
			invalidate(r)
			r.reader("k").expect(lease.Fail, "")
		})
	}
}

func TestNegativeEntryReplacesTheStaleValueAndIsHiddenFromPlainReaders(t *testing.T) {
	r := newRig(t, roomy)
	r.setStale("k", 1)
	r.expectValid(r.fillAbsent("k", r.reader("k").acquire(lease.Stale)), true)
	r.reader("k").expect(lease.Absent, "")
	r.reader("k").plain().expect(lease.Miss, "")
	if got := r.Stats().NegativeHits; got != 1 {
		t.Errorf("%d negative hits were counted, want 1", got)
	}
}

func TestWaiterWokenByAWriteIsNotToldOfALaterFailure(t *testing.T) {
	r := newRig(t, roomy)
	token := r.reader("k").acquire(lease.Miss)
	c := r.waiter()
	r.set("k", "v")
	r.release("k", token, lease.Fail, 100)
	c.awake().expect(lease.Hit, "v")
}
