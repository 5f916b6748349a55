package index

import (
	"sync/atomic"
	"unsafe"

	"github.com/corral-cache/corral/store/internal/memory"
)

const bucketBytes = int(unsafe.Sizeof(bucket{}))

// A route is all that a search needs of a segment: the address of its buckets,
// with its depth in the low bits that their alignment leaves free. At a word a
// segment, the routes of a million keys stay in the cache.
type route struct{ tagged unsafe.Pointer }

func newRoute(span memory.Span, depth uint8) route { return route{unsafe.Pointer(&span.Bytes[depth])} }

func (r route) depth() uint8 { return uint8(uintptr(r.tagged) % uintptr(bucketBytes)) }

func (r route) bucket(at uint8) *bucket {
	return (*bucket)(unsafe.Add(r.tagged, int(at)*bucketBytes-int(r.depth())))
}

// width returns the number of positions that the segment covers.
func (r route) width() Position { return End >> r.depth() }

// home returns the number of the bucket in which a search for p starts.
func (r route) home(p Position) uint8 {
	return uint8(p>>((maxDepth-r.depth())&63)) % segmentBuckets
}

func following(bucket uint8) uint8 { return (bucket + 1) % segmentBuckets }

// set is atomic for the sake of [Hint].
func (r *route) set(to route) { atomic.StorePointer(&r.tagged, to.tagged) }

// A Hint is a view of an index's routes that needs no lock. It is of no more use
// once the directory has been resized, and never does harm.
type Hint struct {
	routes []route
	depth  uint8
}

// Hint returns the current view.
func (x *Index) Hint() *Hint { return x.hint }

// PrefetchBucket starts loading the bucket in which a search for hash starts.
func (h *Hint) PrefetchBucket(hash uint64) {
	p := positionOf(hash)
	if r := (route{atomic.LoadPointer(&h.routes[p>>((positionBits-h.depth)&63)].tagged)}); r.tagged != nil {
		memory.Prefetch(unsafe.Pointer(r.bucket(r.home(p))), 1)
	}
}

// setRoutes replaces the routes. A view of the old ones is left with no address
// that could outlive its memory.
func (x *Index) setRoutes(routes []route, depth uint8) {
	for i := range x.routes {
		x.routes[i].set(route{})
	}
	x.routes, x.depth, x.hint = routes, depth, &Hint{routes, depth}
}
