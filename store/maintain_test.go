package store

import (
	"bytes"
	"strconv"
	"testing"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/memory"
)

const manyKeys = 2*sliceWork + 4*stepWork

func TestSweeperReclaimsInSlicesAndReturnsTheMemory(t *testing.T) {
	for _, shards := range []int{1, 16} {
		f := newFixture(t, shards)
		f.populate(manyKeys, 200, f.graced(100, 50))
		full := f.stats()
		f.pass(150)
		if f.maintain(1); f.keys() != manyKeys {
			t.Fatalf("%d shards: stale keys were swept", shards)
		}

		f.pass(1)
		for done := false; !done; {
			before := f.keys()
			done = f.Maintain()
			if swept := before - f.keys(); swept > sliceWork+4*stepWork {
				t.Fatalf("%d shards: one slice swept %d keys", shards, swept)
			}
		}
		if got := f.stats(); got.Expired != manyKeys || got.EntryBytes != 0 {
			t.Errorf("%d shards: a round expired %d keys and left %d bytes", shards, got.Expired, got.EntryBytes)
		}
		f.maintain(slowRounds)
		if got := f.stats(); got.HeldBytes > full.HeldBytes/20 {
			t.Errorf("%d shards: %d of %d bytes are still held", shards, got.HeldBytes, full.HeldBytes)
		}
	}
}

func TestSweeperSparesKeysRefilledDuringItsRound(t *testing.T) {
	f := newFixture(t, 1)
	f.populate(manyKeys, 8, f.ttl(10))
	f.pass(11)
	if f.Maintain() {
		t.Fatal("the round took one slice")
	}
	f.populate(manyKeys, 8, f.ttl(10))
	f.populate(manyKeys/2, 8, f.ttl(1000)) // These leave their old deadlines noted.
	for _, want := range []int{manyKeys, manyKeys / 2} {
		if f.maintain(2); f.keys() != want {
			t.Fatalf("%d keys are left, want %d", f.keys(), want)
		}
		f.pass(11)
	}
}

func TestCompactionKeepsValuesAndFreesPages(t *testing.T) {
	const size, keepOneIn = 200, 8
	f := newFixture(t, 1)
	f.populate(manyKeys, size, expiry.Lifetime{})
	f.do(func(tx *Tx) {
		for i := range manyKeys {
			if i%keepOneIn != 0 {
				tx.Delete(f.key(0, strconv.Itoa(i)))
			}
		}
	})
	// Swapping moves the table under a walk that has begun.
	for range 8 * slowRounds {
		f.Maintain()
		f.do(func(tx *Tx) { tx.Swap(0, 1) })
	}
	f.do(func(tx *Tx) {
		for i := 0; i < manyKeys; i += keepOneIn {
			if got, _ := tx.Get(f.key(0, strconv.Itoa(i))).As(String); !bytes.Equal(got, numbered(i, size)) {
				t.Fatalf("key %d holds %x", i, got)
			}
		}
	})
	if s := f.stats(); s.HeldBytes > s.UsedBytes()*3/2 {
		t.Errorf("%d bytes are held for %d in use", s.HeldBytes, s.UsedBytes())
	}
}

func TestFlushedMemoryComesBack(t *testing.T) {
	for name, free := range map[string]func(*fixture){
		"at once": func(f *fixture) {
			if f.do((*Tx).FreeFlushed); f.stats().EntryBytes != 0 {
				f.t.Error("entries are left")
			}
		},
		"in the background": func(f *fixture) {
			if f.Maintain(); f.stats().EntryBytes == 0 {
				f.t.Error("one slice freed everything")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, 4)
			f.populate(manyKeys, 8, f.ttl(1000))
			f.do(func(tx *Tx) { tx.Flush(0) })
			free(f)
			f.maintain(slowRounds + 1)
			if s := f.stats(); s.UsedBytes() != 0 || s.HeldBytes != 0 {
				t.Errorf("%d bytes are in use and %d held", s.UsedBytes(), s.HeldBytes)
			}
		})
	}
}

func TestRoundEndsWhileLargeValuesComeAndGo(t *testing.T) {
	f := newFixture(t, 1)
	for range 10 {
		f.populate(1, 100_000, expiry.Lifetime{})
		f.do(func(tx *Tx) { tx.Delete(f.key(0, "0")) })
		if f.Maintain() {
			return
		}
	}
	t.Error("the round never ended, so nothing would be swept again")
}

func TestCompactionCopiesLittleInOneSlice(t *testing.T) {
	const keys, size = 1300, 16_000
	f := newFixture(t, 1)
	f.populate(keys, size, expiry.Lifetime{})
	f.do(func(tx *Tx) {
		for i := 0; i < keys; i += 2 {
			tx.Delete(f.key(0, strconv.Itoa(i)))
		}
	})
	refs := make(map[int]memory.Ref)
	moved := func() (bytes int) {
		for i := 1; i < keys; i += 2 {
			_, slot := f.shards[0].tables[0].find(f.key(0, strconv.Itoa(i)))
			if refs[i] != slot.Ref() {
				refs[i], bytes = slot.Ref(), bytes+size
			}
		}
		return bytes
	}
	moved()
	for done := false; !done; {
		done = f.Maintain()
		if got := moved(); got > (sliceWork+2*stepWork)*bytesPerWork {
			t.Fatalf("one slice copied %d bytes", got)
		}
	}
	if s := f.stats(); s.HeldBytes > s.UsedBytes()*3/2 {
		t.Errorf("%d bytes are held for %d in use", s.HeldBytes, s.UsedBytes())
	}
}
