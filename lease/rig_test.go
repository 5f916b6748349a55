package lease_test

import (
	"math"
	"slices"
	"testing"

	"github.com/corral-cache/corral/lease"
)

const (
	length   = 1000 // of a lease
	ttl      = 60_000
	patience = 5000
	roomy    = 1 << 20
	hour     = 3_600_000
)

// A rig plays the store's part for a table: it keeps the time and the values.
// When the test ends, it checks that nothing has leaked.
type rig struct {
	*lease.Table
	t       *testing.T
	now     int64
	values  map[string]lease.Cached
	readers []*reader
}

func newRig(t *testing.T, maxBytes int64) *rig {
	t.Helper()
	r := &rig{Table: lease.NewTable(maxBytes), t: t, now: 1_000_000, values: make(map[string]lease.Cached)}
	t.Cleanup(func() {
		for _, c := range r.readers {
			c.withdraw()
		}
		r.Advance(r.now+hour, math.MaxInt)
		if s := r.Stats(); !r.Empty() || s.Bytes != 0 || s.Loading != 0 || s.Waiters != 0 {
			t.Errorf("an hour later the table still holds %+v", s)
		}
	})
	return r
}

func key(name string) lease.Key { return lease.Key{Name: []byte(name)} }

func (r *rig) pass(millis int64) {
	r.now += millis
	r.Advance(r.now, math.MaxInt)
}

func (r *rig) set(name, value string) {
	r.values[name] = lease.Cached{Value: []byte(value), Millis: ttl}
	r.Stored(key(name), r.now)
}

// setStale caches "old".
func (r *rig) setStale(name string, age int64) {
	r.values[name] = lease.Cached{Value: []byte("old"), Stale: true, Millis: age}
}

func (r *rig) del(name string) {
	delete(r.values, name)
	r.Void(key(name), r.now)
}

func (r *rig) fill(name string, token lease.Token, value string) (valid bool) {
	if _, valid = r.Fill(key(name), token, []byte(value), ttl, r.now); valid {
		r.set(name, value)
	}
	return valid
}

func (r *rig) fillAbsent(name string, token lease.Token) (valid bool) {
	return r.FillAbsent(key(name), token, ttl, r.now, func() { r.del(name) })
}

func (r *rig) release(name string, token lease.Token, verdict lease.Status, length int64) (valid bool) {
	return r.Release(key(name), token, verdict, length, r.now)
}

func (r *rig) expectValid(got, want bool) {
	r.t.Helper()
	if got != want {
		r.t.Fatalf("the token was valid: %t, want %t", got, want)
	}
}

// A reader repeats one request.
type reader struct {
	lease.Request
	rig   *rig
	name  string
	woken bool
}

// reader returns a new reader who does not wait.
func (r *rig) reader(name string) *reader {
	c := &reader{rig: r, name: name, Request: lease.Request{Length: length, MaxStale: math.MaxInt64}}
	c.Reader = &lease.Reader{Wake: func() { c.woken = true }}
	r.readers = append(r.readers, c)
	return c
}

// waiter returns a new reader who is parked on "k".
func (r *rig) waiter() *reader {
	r.t.Helper()
	c := r.reader("k").waiting(patience)
	c.expect(lease.Parked, "")
	return c
}

func (c *reader) waiting(millis int64) *reader { c.Wait = millis; return c }

func (c *reader) plain() *reader { c.Plain, c.Wait = true, length/2; return c }

func (c *reader) limited(l *limit) *reader { c.Limit = l; return c }

func (c *reader) read() lease.Answer {
	c.woken = false
	return c.rig.Read(key(c.name), c.rig.values[c.name], &c.Request, c.rig.now)
}

func (c *reader) withdraw() {
	if c.Reader.Parked() {
		c.rig.Withdraw(c.Reader, c.rig.now)
	}
}

// expect reads, wants no token, and returns the answer's Millis.
func (c *reader) expect(status lease.Status, value string) (millis int64) {
	c.rig.t.Helper()
	got := c.read()
	if got.Status != status || string(got.Value) != value || got.Token != 0 {
		c.rig.t.Fatalf("got %v %q with token %d, want %v %q with none", got.Status, got.Value, got.Token, status, value)
	}
	return got.Millis
}

func (c *reader) expectFor(status lease.Status, value string, millis int64) {
	c.rig.t.Helper()
	if got := c.expect(status, value); got != millis {
		c.rig.t.Fatalf("got %v with Millis %d, want %d", status, got, millis)
	}
}

// acquire reads, and wants a token.
func (c *reader) acquire(status lease.Status) lease.Token {
	c.rig.t.Helper()
	got := c.read()
	if got.Status != status || got.Token == 0 {
		c.rig.t.Fatalf("got %v with token %d, want %v with one", got.Status, got.Token, status)
	}
	return got.Token
}

// awake checks that the reader has been told to read again.
func (c *reader) awake() *reader {
	c.rig.t.Helper()
	if !c.woken {
		c.rig.t.Fatal("the reader was not woken")
	}
	return c
}

// A limit is a [lease.Limit] whose first claims hold its slots.
type limit struct {
	t      *testing.T
	slots  int
	claims []*claim
}

type claim struct {
	limit *limit
	wake  func()
}

// newLimit must be called before newRig, so that it checks for leaks after.
func newLimit(t *testing.T, slots int) *limit {
	t.Helper()
	l := &limit{t: t, slots: slots}
	t.Cleanup(func() {
		if len(l.claims) > 0 {
			t.Errorf("%d claims have leaked", len(l.claims))
		}
	})
	return l
}

func (l *limit) Claim(wake func()) lease.Slot {
	c := &claim{l, wake}
	l.claims = append(l.claims, c)
	return c
}

func (c *claim) Held() bool { return slices.Index(c.limit.claims, c) < c.limit.slots }

func (c *claim) Release() {
	l := c.limit
	i := slices.Index(l.claims, c)
	if i < 0 {
		l.t.Fatal("a claim was released twice")
	}
	l.claims = slices.Delete(l.claims, i, i+1)
	if i < l.slots && len(l.claims) >= l.slots {
		l.claims[l.slots-1].wake()
	}
}
