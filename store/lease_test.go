package store

import (
	"errors"
	"testing"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/lease"
)

func (f *fixture) ask(tx *Tx, key *Key, e Entry) lease.Answer {
	req := lease.Request{Reader: new(lease.Reader), Length: lease.DefaultLength, MaxStale: expiry.Never}
	answer, err := tx.Ask(key, e, &req)
	f.must(err)
	return answer
}

func (f *fixture) expectAnswer(key *Key, status lease.Status, millis int64) (token lease.Token) {
	f.t.Helper()
	var got lease.Answer
	f.do(func(tx *Tx) { got = f.ask(tx, key, tx.Get(key)) })
	if got.Status != status || got.Millis != millis {
		f.t.Fatalf("got %v %d, want %v %d", got.Status, got.Millis, status, millis)
	}
	return got.Token
}

func TestFilledEntryTurnsStaleAndItsLeaseOutlivesIt(t *testing.T) {
	f := newFixture(t, 4)
	key := f.key(0, "k")
	fill := func(token lease.Token, wantLoadTime int64) {
		f.do(func(tx *Tx) {
			stored, err := tx.Fill(key, token, []byte{}, f.graced(100, 50))
			if e := tx.Peek(key); !stored || err != nil || e.Lifetime().LoadTime != wantLoadTime {
				t.Fatalf("Fill() = %t, %v, and stored %+v", stored, err, e.Lifetime())
			}
		})
	}
	token := f.expectAnswer(key, lease.Miss, lease.DefaultLength)
	f.pass(30)
	fill(token, 30)
	f.expectAnswer(key, lease.Hit, 100)
	f.pass(107)
	token = f.expectAnswer(key, lease.Stale, 7)
	f.pass(50)
	f.maintain(1)
	fill(token, 50)
}

func TestFillAfterDeletingAnAbsentKeyIsRejected(t *testing.T) {
	f := newFixture(t, 4)
	key := f.key(0, "k")
	token := f.expectAnswer(key, lease.Miss, lease.DefaultLength)
	f.do(func(tx *Tx) {
		tx.Delete(key)
		if stored, err := tx.Fill(key, token, []byte("old"), f.graced(100, 0)); stored || err != nil || tx.Len(0) != 0 {
			t.Errorf("Fill() = %t, %v, leaving %d keys", stored, err, tx.Len(0))
		}
	})
}

func TestNegativeEntryIsNoKeyAndIsSweptInTime(t *testing.T) {
	f := newFixture(t, 4)
	key := f.key(0, "0")
	f.populate(1, 1, f.graced(1, 100))
	f.pass(2)
	token := f.expectAnswer(key, lease.Stale, 1)
	f.do(func(tx *Tx) { tx.FillAbsent(key, token, 500) })
	f.expectAnswer(key, lease.Absent, 500)
	if s := f.stats(); f.keys() != 0 || s.Leases.Bytes == 0 {
		t.Errorf("got %d keys and %d bytes of leases", f.keys(), s.Leases.Bytes)
	}
	f.pass(500)
	if f.maintain(1); f.stats().Leases.Bytes != 0 {
		t.Error("the negative entry outlives its TTL")
	}
}

func TestMarkStaleNeverLengthensStaleness(t *testing.T) {
	f := newFixture(t, 1)
	key := f.key(0, "0")
	f.populate(1, 1, f.graced(1000, 0))
	start := f.now()
	for _, step := range []struct{ grace, goneAt int64 }{{100, 100}, {100, 100}, {expiry.Never, 100}, {5, 35}} {
		f.do(func(tx *Tx) {
			found, err := tx.MarkStale(key, step.grace)
			e := tx.Get(key)
			if !found || err != nil || e.Phase(tx.Now()) != expiry.Stale || e.Lifetime().GoneAt() != start+step.goneAt {
				t.Fatalf("%+v: MarkStale() = %t, %v, leaving %+v", step, found, err, e.Lifetime())
			}
		})
		f.pass(10)
	}
}

func TestLeasesAreForStrings(t *testing.T) {
	f := newFixture(t, 1)
	key := f.key(0, "k")
	f.do(func(tx *Tx) {
		f.must(tx.Put(key, BloomFilter, nil, expiry.Lifetime{}))
		_, askErr := tx.Ask(key, tx.Get(key), new(lease.Request))
		_, markErr := tx.MarkStale(key, 1)
		if !errors.Is(askErr, ErrWrongType) || !errors.Is(markErr, ErrWrongType) {
			t.Errorf("Ask gave %v and MarkStale %v", askErr, markErr)
		}
	})
}
