package store

import (
	"errors"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/entry"
)

// A Type says how a value's bytes are to be read.
type Type uint8

// The types. None is that of a key that does not exist.
const (
	None Type = iota
	String
	BloomFilter
)

// ErrWrongType means that a key holds another type than the one asked for.
var ErrWrongType = errors.New("key holds another type")

// An Entry is a view of what a key holds, or of its absence. The view and its
// bytes are valid until the key is written to or the transaction ends.
type Entry struct{ block entry.Entry }

// Exists reports whether there is an entry.
func (e Entry) Exists() bool { return e.block != nil }

// Type returns the value's type.
func (e Entry) Type() Type {
	if e.block == nil {
		return None
	}
	return Type(e.block.Kind())
}

// As returns the value, which must have type t. It is nil if and only if there
// is no entry or an error. The bytes are for reading; see [Tx.Edit].
func (e Entry) As(t Type) ([]byte, error) {
	if e.block == nil {
		return nil, nil
	}
	if Type(e.block.Kind()) != t {
		return nil, ErrWrongType
	}
	return e.block.Value(), nil
}

// Deadline returns the entry's deadline, or 0 if there is none or no entry.
func (e Entry) Deadline() int64 {
	if e.block == nil || !e.block.Timed() {
		return 0
	}
	return e.block.Deadline()
}

// AskedDeadline is the deadline as it was before any spreading.
func (e Entry) AskedDeadline() int64 {
	if e.block != nil && e.block.IsCacheEntry() {
		life := e.block.Lifetime()
		return life.Deadline + life.Moved
	}
	return e.Deadline()
}

// Lifetime returns when the entry ends. It is zero if there is no entry.
func (e Entry) Lifetime() expiry.Lifetime {
	if e.block == nil {
		return expiry.Lifetime{}
	}
	return e.block.Lifetime()
}

// Phase returns the entry's phase at now.
func (e Entry) Phase(now int64) expiry.Phase {
	if e.block == nil {
		return expiry.Gone
	}
	return e.block.Phase(now)
}
