package store

import (
	"sync/atomic"

	"github.com/corral-cache/corral/store/internal/index"
)

// Prefetch starts loading what looking up the keys will read: first all their
// buckets, then all their entries, so that the cache misses overlap.
//
// Finding a bucket needs no lock, only the hint that an earlier call left.
// Reading it does, and since this is all optional, a busy shard is passed over.
func (s *Store) Prefetch(keys []Key) {
	for i := range keys {
		if hint := s.hintFor(&keys[i]).Load(); hint != nil {
			hint.PrefetchBucket(keys[i].hash)
		}
	}
	for i := range keys {
		key := &keys[i]
		sh := &s.shards[key.shard]
		if !sh.mu.TryLock() {
			continue
		}
		if t := sh.tables[key.DB]; t != nil {
			t.index.PrefetchRecords(key.hash, &sh.arena, valuePrefetch)
			if hint := s.hintFor(key); hint.Load() != t.index.Hint() {
				hint.Store(t.index.Hint())
			}
		}
		sh.mu.Unlock()
	}
}

func (s *Store) hintFor(key *Key) *atomic.Pointer[index.Hint] {
	return &s.hints[key.DB*MaxShards+int(key.shard)]
}
