package store

import (
	"hash/maphash"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/index"
	"github.com/corral-cache/corral/store/internal/memory"
)

// Work is counted in entries visited, which take some tens of nanoseconds each.
const (
	// stepWork is done under one hold of a shard's lock.
	stepWork = 1024
	// sliceWork is done in one call of Maintain.
	sliceWork = 8 * stepWork
	// leaseWork is what it costs to age one key's leases.
	leaseWork = 8
	// bytesPerWork is how much can be copied for the cost of one visit.
	bytesPerWork = 256

	// Memory is compacted and returned once in slowRounds, so that what is freed
	// has a chance to be reused first.
	slowRounds = 1000 / expiry.SweepInterval
	// trimsPerRound keeps the return of gigabytes from holding up the next sweep.
	trimsPerRound = 64
)

// upkeep is where Maintain stands. A round takes each shard through each chore.
type upkeep struct {
	rounds int
	shard  int
	chore  int
	// Where the chore stands, if it goes through the databases.
	db       int
	position index.Position
	// compacting is set while the shard's arena has pages to drain.
	compacting bool
	// trimming is set while the pool has more memory to return.
	trimming bool
	trims    int
}

// A chore does about stepWork on a shard, and reports whether it has finished.
type chore func(tx *Tx, sh *shard, u *upkeep) (work int, done bool)

var chores = [...]chore{ageLag, ageLeases, freeFlushed, eachTable(sweep), eachTable(shrink), compact}

// Maintain does a short slice of background work, and reports whether that
// ended a round. A round times leases out, frees flushed and expired entries,
// shrinks indexes, compacts pages and returns memory to the system. Calls must
// not overlap.
func (s *Store) Maintain() (done bool) {
	tx, u := s.NewTx(), &s.upkeep
	for total := 0; u.shard < len(s.shards); {
		if total >= sliceWork {
			return false
		}
		tx.Begin(1 << u.shard)
		work, done := chores[u.chore](&tx, &s.shards[u.shard], u)
		tx.End()
		total += work
		if done {
			if u.db, u.chore = 0, u.chore+1; u.chore == len(chores) {
				u.chore, u.shard = 0, u.shard+1
			}
		}
	}
	if u.trimming || u.rounds%slowRounds == 0 {
		u.trimming = !s.pool.Trim()
		if u.trims++; u.trimming && u.trims < trimsPerRound {
			return false
		}
	}
	*u = upkeep{rounds: u.rounds + 1, trimming: u.trimming}
	return true
}

// eachTable makes a chore that applies step to each table until it is done.
func eachTable(step chore) chore {
	return func(tx *Tx, sh *shard, u *upkeep) (work int, done bool) {
		for u.db < len(sh.tables) && work < stepWork {
			done = true
			if sh.tables[u.db] != nil {
				var more int
				more, done = step(tx, sh, u)
				work += more
			}
			if done {
				u.db, u.position = u.db+1, 0
			}
		}
		return work, u.db == len(sh.tables)
	}
}

func ageLag(_ *Tx, sh *shard, u *upkeep) (work int, done bool) {
	if u.rounds%slowRounds == 0 {
		sh.lag = [2]int64{0, sh.lag[0]}
	}
	return 0, true
}

func ageLeases(tx *Tx, sh *shard, _ *upkeep) (work int, done bool) {
	keys, done := sh.leases.Advance(tx.now, stepWork/leaseWork)
	return keys * leaseWork, done
}

func freeFlushed(_ *Tx, sh *shard, _ *upkeep) (work int, done bool) {
	return sh.freeFlushed(stepWork)
}

func (sh *shard) freeFlushed(budget int) (work int, done bool) {
	for len(sh.flushed) > 0 && work < budget {
		t := sh.flushed[0]
		var visited int
		t.freed, visited = t.index.Rewrite(t.freed, func(ref memory.Ref) memory.Ref {
			t.tally(t.entry(ref), -1)
			sh.arena.Free(ref)
			return 0
		})
		work += visited
		if t.freed == index.End {
			t.index.Close()
			sh.flushed[0] = nil
			sh.flushed = sh.flushed[1:]
		}
	}
	return work, len(sh.flushed) == 0
}

func sweep(tx *Tx, sh *shard, u *upkeep) (work int, done bool) {
	t := sh.tables[u.db]
	return t.index.Sweep(tx.now, stepWork, func(ref memory.Ref) (due int64) {
		due = t.entry(ref).Lifetime().GoneAt()
		if due > tx.now {
			return due
		}
		sh.lag[0] = max(sh.lag[0], tx.now-due)
		tx.reap(sh, u.db, ref)
		return expiry.Never
	})
}

// reap expires an entry that a walk has found to be gone.
func (tx *Tx) reap(sh *shard, db int, ref memory.Ref) {
	name := sh.tables[db].entry(ref).Key()
	tx.find(sh, &Key{Name: name, DB: db, hash: maphash.Bytes(tx.store.seed, name)}, expiry.Stale)
}

func shrink(_ *Tx, sh *shard, u *upkeep) (work int, done bool) {
	return sh.tables[u.db].index.Shrink(stepWork)
}

// compact moves entries out of sparse pages. If SWAPDB hides a table from the
// walk, the pages that it keeps alive are drained by the next one.
func compact(tx *Tx, sh *shard, u *upkeep) (work int, done bool) {
	if !u.compacting {
		if u.rounds%slowRounds != 0 {
			return 0, true
		}
		sh.arena.Tidy()
		if !sh.arena.BeginCompaction() {
			return 0, true
		}
	}
	work, done = eachTable(relocate)(tx, sh, u)
	u.compacting = !done
	return work, done
}

func relocate(_ *Tx, sh *shard, u *upkeep) (work int, done bool) {
	const maxCopy = stepWork * bytesPerWork
	copied := 0
	next, work := sh.tables[u.db].index.Rewrite(u.position, func(ref memory.Ref) memory.Ref {
		if copied >= maxCopy {
			return ref // The next step comes back to this segment.
		}
		moved := sh.arena.Relocate(ref)
		if moved != ref {
			copied += len(sh.arena.Block(moved))
		}
		return moved
	})
	if copied < maxCopy {
		u.position = next
	}
	return work + copied/bytesPerWork, u.position == index.End
}
