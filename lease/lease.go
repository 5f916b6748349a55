// Package lease decides who may load a key from the origin, and what every
// other reader is told meanwhile.
//
// A [Table] holds that state for the keys of one shard. It has no lock, clock
// or I/O: its owner holds the shard's lock and says what time it is. Instants
// are Unix milliseconds, and lengths of time are milliseconds, short enough to
// add to an instant.
//
// Two promises shape it. At most one lease on a key is live, so a lease that a
// write has voided keeps its place until it ends. And no value loaded under a
// token reaches the cache, or a later reader, once a write has voided the token.
package lease

// DefaultLength is how long a lease lasts unless its reader asks otherwise.
const DefaultLength = 10_000

// A Key names a key in a database.
type Key struct {
	DB   int
	Name []byte
}

// A Token proves that its holder was granted a lease. It is random, so it means
// nothing for another key or in another run. Zero is no token.
type Token uint64

// A Status says what a reader should do.
type Status uint8

// The statuses. Millis is the field of the [Answer].
const (
	_      Status = iota
	Hit           // Use the value. Millis is its TTL left.
	Stale         // Use the value. Millis is its age past the TTL.
	Miss          // Load and fill. Millis is the lease's length.
	Wait          // Ask again after Millis.
	Absent        // The origin has no such row, which holds for Millis.
	Fail          // The origin has just failed. Back off for Millis.
	Pass          // Load and do not fill, for Millis.
	Parked        // Read again when woken, or at the instant Millis.
)

var statusNames = [...]string{"none", "hit", "stale", "miss", "wait", "absent", "fail", "pass", "parked"}

func (s Status) String() string { return statusNames[s] }

// An Answer is what a reader is told. Whoever gets a token owes [Table.Fill],
// [Table.FillAbsent] or [Table.Release].
type Answer struct {
	Status Status
	Value  []byte // nil unless the status is Hit or Stale
	Token  Token
	Millis int64
}

// Cached is what the cache holds under a key.
type Cached struct {
	Value []byte // nil if nothing
	Stale bool
	// Millis is a stale value's age past its TTL. For a fresh one it is the time
	// left, or -1 if that has no end.
	Millis int64
	// TTL and LoadTime are those of a value that came from a fill, or else 0.
	TTL, LoadTime int64
}

// A Request is one read of a key by someone who would load it.
type Request struct {
	Reader *Reader
	// Wait is how long the reader may be parked.
	Wait int64
	// Immediate keeps the reader from being parked all the same.
	Immediate bool
	// Length is how long the lease lasts, if one is granted.
	Length int64
	// MaxStale is the greatest age past its TTL at which a value is of use.
	MaxStale int64
	// Beta scales how early a value is refreshed. Zero is never.
	Beta float64
	// Nonce makes a retry of the request get the same token.
	Nonce []byte
	// Limit, if not nil, must have a slot free for a lease to be granted.
	Limit Limit
	// Plain marks a reader that knows nothing of leases, and takes the lack of
	// a value as its cue to load. Its lease has no token, and ends with the next
	// write of a value. Its Wait counts from the grant.
	Plain bool
}

// A Limit caps the loads in flight across tables.
type Limit interface {
	// Claim joins the queue for a slot. wake is called if the slot comes later.
	Claim(wake func()) Slot
}

// A Slot is a claim on a [Limit].
type Slot interface {
	// Held reports whether the claim has been met.
	Held() bool
	// Release gives up the claim, met or not.
	Release()
}

// Stats counts what a table has done, and what it holds.
type Stats struct {
	Granted, Filled, Rejected, TimedOut       int64
	StaleServes, EarlyRefreshes, NegativeHits int64
	Loading, Waiters, Bytes                   int64
}

// Add adds other's counts to s.
func (s *Stats) Add(other Stats) {
	s.Granted += other.Granted
	s.Filled += other.Filled
	s.Rejected += other.Rejected
	s.TimedOut += other.TimedOut
	s.StaleServes += other.StaleServes
	s.EarlyRefreshes += other.EarlyRefreshes
	s.NegativeHits += other.NegativeHits
	s.Loading += other.Loading
	s.Waiters += other.Waiters
	s.Bytes += other.Bytes
}
