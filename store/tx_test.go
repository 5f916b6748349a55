package store

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/corral-cache/corral/expiry"
)

func addTo(tx *Tx, key *Key, amount uint64) error {
	value, err := tx.Edit(key, String, 8)
	if err == nil {
		binary.LittleEndian.PutUint64(value, binary.LittleEndian.Uint64(value)+amount)
	}
	return err
}

func TestTransfersAcrossShardsAreAtomicAndDoNotDeadlock(t *testing.T) {
	const accounts = 32
	f := newFixture(t, 8)
	audit := func(tx *Tx) {
		var sum uint64
		tx.Scan(0, 0, 1<<20, func(_ []byte, e Entry) {
			value, _ := e.As(String)
			sum += binary.LittleEndian.Uint64(value)
		})
		if sum != 0 {
			t.Errorf("the accounts add up to %d", sum)
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	var background, workers sync.WaitGroup
	background.Go(func() {
		for ctx.Err() == nil {
			f.Maintain()
			f.do(audit)
			runtime.Gosched()
		}
	})
	for worker := range 4 {
		workers.Go(func() {
			random, tx := rand.New(rand.NewPCG(uint64(worker), 0)), f.NewTx()
			for range 1000 {
				keys := make([]Key, 2)
				for i := range keys {
					f.Locate(&keys[i], 0, []byte(strconv.Itoa(random.IntN(accounts))))
				}
				f.Prefetch(keys)
				amount := random.Uint64()
				tx.Begin(keys[0].Shard() | keys[1].Shard())
				err := errors.Join(addTo(&tx, &keys[0], amount), addTo(&tx, &keys[1], -amount))
				tx.End()
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	workers.Wait()
	stop()
	background.Wait()
	f.do(audit)
}

func TestUsingAShardThatIsNotHeldPanics(t *testing.T) {
	f := newFixture(t, 2)
	key := f.key(0, "k")
	for name, misuse := range map[string]func(*Tx){
		"Get": func(tx *Tx) { tx.Get(key) },
		"Len": func(tx *Tx) { tx.Len(0) },
	} {
		t.Run(name, func(t *testing.T) {
			tx := f.NewTx()
			tx.Begin(f.AllShards() &^ key.Shard())
			defer tx.End()
			defer func() {
				if recover() == nil {
					t.Error("there was no panic")
				}
			}()
			misuse(&tx)
		})
	}
}

func TestOnlyCountedReadsAreHitsOrMisses(t *testing.T) {
	f := newFixture(t, 4)
	f.populate(1, 1, expiry.Lifetime{})
	present, absent := f.key(0, "0"), f.key(0, "absent")
	f.do(func(tx *Tx) {
		tx.Get(absent)
		tx.ResetStats()
		for _, key := range []*Key{present, present, absent} {
			tx.Peek(key)
			tx.Open(key)
			for _, tx.Uncounted = range []bool{false, true} {
				tx.Get(key)
			}
		}
	})
	if got, want := f.stats().Counts, (Counts{Hits: 2, Misses: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestReadsAndWritesAllocateNothing(t *testing.T) {
	f := newFixture(t, 4)
	name, value, life := []byte("k"), make([]byte, 64), f.ttl(1000)
	tx := f.NewTx()
	var key Key
	allocations := testing.AllocsPerRun(100, func() {
		f.Locate(&key, 0, name)
		tx.Begin(key.Shard())
		f.must(tx.Put(&key, String, value, life))
		tx.Get(&key)
		tx.Delete(&key)
		tx.End()
	})
	if allocations != 0 {
		t.Errorf("got %v allocations", allocations)
	}
}
