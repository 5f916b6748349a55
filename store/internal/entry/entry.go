// Package entry lays out a key, its value and its lifetime in one block.
//
//	type     1 byte
//	flags    1 byte
//	lengths  1 byte each for key and value; if wide, 4 bytes each
//	key
//	value
//	deadline 8 bytes, if timed
//	grace    8 bytes, then TTL, load time and move in 4 each, if a cache entry
//
// The lifetime comes last so that changing it does not move the value. The
// layout is never written to a file, and may change between releases.
package entry

import (
	"encoding/binary"
	"math"

	"github.com/corral-cache/corral/expiry"
)

const (
	flagWide = 1 << iota
	flagTimed
	flagCache
)

const (
	narrowHeader  = 4
	wideHeader    = 10
	deadlineBytes = 8
	cacheBytes    = 20
)

// An Entry is a view of a block. It may be longer than its contents.
type Entry []byte

// Size returns the bytes that an entry needs.
func Size(keyLen, valueLen int, life expiry.Lifetime) int {
	size := headerSize(keyLen, valueLen) + keyLen + valueLen
	if life.Deadline != 0 {
		size += deadlineBytes
	}
	if life.IsCacheEntry() {
		size += cacheBytes
	}
	return size
}

func headerSize(keyLen, valueLen int) int {
	if keyLen|valueLen > math.MaxUint8 {
		return wideHeader
	}
	return narrowHeader
}

// Write lays out an entry whose value has valueLen bytes and starts with
// prefix. The rest of the value is left as the block has it. prefix may be part
// of e, and key may not.
func (e Entry) Write(kind uint8, key, prefix []byte, valueLen int, life expiry.Lifetime) {
	header := headerSize(len(key), valueLen)
	// The value moves first, since a header that widens would overwrite it.
	value := e[header+len(key):][:valueLen]
	if len(prefix) > 0 && &value[0] != &prefix[0] {
		copy(value, prefix)
	}
	copy(e[header:], key)

	var flags byte
	if header == wideHeader {
		flags = flagWide
		binary.LittleEndian.PutUint32(e[2:], uint32(len(key)))
		binary.LittleEndian.PutUint32(e[6:], uint32(valueLen))
	} else {
		e[2], e[3] = byte(len(key)), byte(valueLen)
	}
	if life.Deadline != 0 {
		flags |= flagTimed
		trailer := e[header+len(key)+valueLen:]
		binary.LittleEndian.PutUint64(trailer, uint64(life.Deadline))
		if life.IsCacheEntry() {
			flags |= flagCache
			binary.LittleEndian.PutUint64(trailer[8:], uint64(life.Grace))
			// These two only steer heuristics, so 49 days is as good as more.
			binary.LittleEndian.PutUint32(trailer[16:], uint32(min(life.TTL, math.MaxUint32)))
			binary.LittleEndian.PutUint32(trailer[20:], uint32(min(life.LoadTime, math.MaxUint32)))
			binary.LittleEndian.PutUint32(trailer[24:], uint32(life.Moved))
		}
	}
	e[0], e[1] = kind, flags
}

// bounds returns the offsets of the key, the value and the lifetime.
func (e Entry) bounds() (key, value, end int) {
	if e[1]&flagWide == 0 {
		value = narrowHeader + int(e[2])
		return narrowHeader, value, value + int(e[3])
	}
	lengths := binary.LittleEndian.Uint64(e[2:])
	value = wideHeader + int(uint32(lengths))
	return wideHeader, value, value + int(lengths>>32)
}

// Kind returns the type byte.
func (e Entry) Kind() uint8 { return e[0] }

// Key returns the key's bytes.
func (e Entry) Key() []byte {
	key, value, _ := e.bounds()
	return e[key:value:value]
}

// Value returns the value's bytes.
func (e Entry) Value() []byte {
	_, value, end := e.bounds()
	return e[value:end:end]
}

// Timed reports whether the entry has a deadline.
func (e Entry) Timed() bool { return e[1]&flagTimed != 0 }

// IsCacheEntry reports whether the entry's lifetime is more than a deadline.
func (e Entry) IsCacheEntry() bool { return e[1]&flagCache != 0 }

// Deadline returns the deadline of an entry that has one.
func (e Entry) Deadline() int64 {
	_, _, end := e.bounds()
	return int64(binary.LittleEndian.Uint64(e[end:]))
}

// Loading returns a cache entry's TTL and load time, and zeros for any other.
func (e Entry) Loading() (ttl, loadTime int64) {
	if !e.IsCacheEntry() {
		return 0, 0
	}
	_, _, end := e.bounds()
	return int64(binary.LittleEndian.Uint32(e[end+16:])), int64(binary.LittleEndian.Uint32(e[end+20:]))
}

// Phase returns the entry's phase at now. It reads no more than it has to.
func (e Entry) Phase(now int64) expiry.Phase {
	if !e.Timed() || now <= e.Deadline() {
		return expiry.Fresh
	}
	return e.Lifetime().Phase(now)
}

// Lifetime returns when the entry ends.
func (e Entry) Lifetime() (life expiry.Lifetime) {
	if !e.Timed() {
		return life
	}
	_, _, end := e.bounds()
	trailer := e[end:]
	life.Deadline = int64(binary.LittleEndian.Uint64(trailer))
	if e.IsCacheEntry() {
		life.Grace = int64(binary.LittleEndian.Uint64(trailer[8:]))
		life.TTL, life.LoadTime = e.Loading()
		life.Moved = int64(binary.LittleEndian.Uint32(trailer[24:]))
	}
	return life
}
