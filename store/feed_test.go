package store

import (
	"slices"
	"testing"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/lease"
)

// An event is what a test keeps of a [Change].
type event struct {
	kind ChangeKind
	db   int
	name string
}

// Each operation meets a cache entry, fresh or stale, with a lease out on it.
var operations = []struct {
	name  string
	fresh bool
	run   func(tx *Tx, key *Key) error
	want  []ChangeKind
	voids bool
}{
	{"Get", true, func(tx *Tx, key *Key) error { tx.Get(key); return nil }, nil, false},
	{"Get stale", false, func(tx *Tx, key *Key) error { tx.Get(key); return nil }, nil, false},
	{"Open", true, func(tx *Tx, key *Key) error { tx.Open(key); return nil }, nil, true},
	{"Open stale", false, func(tx *Tx, key *Key) error { tx.Open(key); return nil }, []ChangeKind{Expired}, true},
	{"OpenDeadline", true, func(tx *Tx, key *Key) error { tx.OpenDeadline(key); return nil }, nil, false},
	{"Put", true, put(expiry.Lifetime{}), []ChangeKind{Stored}, true},
	{"Put expired", true, put(expiry.Lifetime{Deadline: 1}), []ChangeKind{Deleted}, true},
	{"Edit", true, edit, []ChangeKind{Edited}, true},
	{"Edit stale", false, edit, []ChangeKind{Expired, Edited}, true},
	{"Delete twice", false, func(tx *Tx, key *Key) error { tx.Delete(key); tx.Delete(key); return nil }, []ChangeKind{Deleted}, true},
	{"shorten", true, func(tx *Tx, key *Key) error { return tx.SetDeadline(key, tx.Now()+1) }, []ChangeKind{Shortened}, true},
	{"prolong", true, func(tx *Tx, key *Key) error { return tx.SetDeadline(key, tx.Now()+1e6) }, []ChangeKind{Prolonged}, false},
	{"persist", true, func(tx *Tx, key *Key) error { return tx.SetDeadline(key, 0) }, []ChangeKind{Prolonged}, false},
	{"MarkStale", true, func(tx *Tx, key *Key) error { _, err := tx.MarkStale(key, 10); return err }, []ChangeKind{Shortened}, true},
	{"Flush", true, func(tx *Tx, key *Key) error { tx.Flush(key.DB); return nil }, []ChangeKind{Flushed}, true},
	{"Flush another", true, func(tx *Tx, _ *Key) error { tx.Flush(0); return nil }, []ChangeKind{Flushed}, false},
	{"Swap", true, func(tx *Tx, key *Key) error { tx.Swap(0, key.DB); return nil }, []ChangeKind{Swapped, Swapped}, true},
}

func put(life expiry.Lifetime) func(*Tx, *Key) error {
	return func(tx *Tx, key *Key) error { return tx.Put(key, String, []byte("new"), life) }
}

func edit(tx *Tx, key *Key) error {
	_, err := tx.Edit(key, String, 1)
	return err
}

func TestEachOperationTellsTheFeedAndTheLeasesOnce(t *testing.T) {
	for _, op := range operations {
		t.Run(op.name, func(t *testing.T) {
			f := newFixture(t, 4)
			key := f.key(1, "k")
			var token lease.Token
			f.do(func(tx *Tx) { f.must(tx.Put(key, String, []byte("old"), f.graced(100, 100))) })
			if !op.fresh {
				f.pass(101)
			}
			// Asking as if the key were cold gets a lease on a fresh key too.
			f.do(func(tx *Tx) { token = f.ask(tx, key, Entry{}).Token })

			var got []ChangeKind
			f.Listen(func(c Change) { got = append(got, c.Kind) })
			f.do(func(tx *Tx) {
				f.must(op.run(tx, key))
				if !slices.Equal(got, op.want) {
					t.Errorf("the feed heard %v, want %v", got, op.want)
				}
				if voided := !tx.Release(key, token, 0, 0); voided != op.voids {
					t.Errorf("the lease was voided: %t, want %t", voided, op.voids)
				}
			})
		})
	}
}

func TestChangesNameTheirKeyOrDatabase(t *testing.T) {
	f := newFixture(t, 4)
	var got []event
	f.Listen(func(c Change) { got = append(got, event{c.Kind, c.DB, string(c.Name)}) })
	read, swept := f.key(1, "read"), f.key(2, "swept")
	f.do(func(tx *Tx) {
		f.must(tx.Put(read, String, nil, f.ttl(10)))
		f.must(tx.Put(swept, String, nil, f.graced(5, 5)))
		tx.Swap(2, 0)
	})
	f.pass(11)
	for range 2 {
		f.do(func(tx *Tx) { tx.Get(read) })
		f.maintain(1)
	}
	want := []event{
		{Stored, 1, "read"},
		{Stored, 2, "swept"},
		{Swapped, 2, ""},
		{Swapped, 0, ""},
		{Expired, 1, "read"},
		{Expired, 0, "swept"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
