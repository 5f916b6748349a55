package index

import (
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

func (b *bucket) prefetch() { memory.Prefetch(unsafe.Pointer(b), 1) }
