package store

import (
	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/index"
	"github.com/corral-cache/corral/store/internal/memory"
)

// sampleSize is about how many keys SampleLifetimes reads, which takes a few
// milliseconds.
const sampleSize = 1 << 16

// SampleLifetimes visits the lifetimes of a database's keys that have one. Of a
// large database it visits a fair sample, and weight is how many keys each
// stands for. It needs every shard.
func (tx *Tx) SampleLifetimes(db int, visit func(life expiry.Lifetime, weight float64)) {
	shards := tx.allShards()
	share := min(sampleSize/float64(max(tx.Len(db), 1)), 1)
	var refs []memory.Ref
	for i := range shards {
		t := shards[i].tables[db]
		if t == nil || t.timed == 0 {
			continue
		}
		// The index is in the order of a hash, so its start is as good as any part.
		refs = refs[:0]
		for p := index.Position(0); p < index.End && float64(len(refs)) < share*float64(t.index.Len()); {
			p, _ = t.index.Rewrite(p, func(ref memory.Ref) memory.Ref {
				refs = append(refs, ref)
				return ref
			})
		}
		weight := float64(t.index.Len()) / float64(len(refs))
		for _, ref := range refs {
			if block := t.entry(ref); block.Timed() {
				visit(block.Lifetime(), weight)
			}
		}
	}
}
