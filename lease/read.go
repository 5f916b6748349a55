package lease

import "math/rand/v2"

// A reader that is not parked is told to retry after half the time that the
// load has taken so far, within these bounds.
const (
	minRetry = 10
	maxRetry = 1000
)

// Read answers a request for a key under which the cache holds cached. After
// [Parked], the reader repeats the same request until it gets another status,
// or withdraws.
func (t *Table) Read(key Key, cached Cached, req *Request, now int64) Answer {
	r := req.Reader
	if r.parked && r.queue == nil {
		answer := r.handed
		t.Withdraw(r, now)
		return t.counted(answer)
	}
	answer, wantsLoad := cached.answer(req)
	if !wantsLoad && req.isNew() {
		return answer
	}
	s := t.open(key, now)
	answer = t.decide(s, answer, wantsLoad, req, now)
	if answer.Status != Parked {
		t.dequeue(r)
		r.parked = false
	}
	t.file(s, now)
	return t.counted(answer)
}

func (t *Table) counted(answer Answer) Answer {
	switch answer.Status {
	case Stale:
		t.stats.StaleServes++
	case Absent:
		t.stats.NegativeHits++
	}
	return answer
}

// answer returns what the cache alone has to say, which is Hit, Stale or Miss,
// and whether the key should be loaded.
func (c *Cached) answer(req *Request) (answer Answer, wantsLoad bool) {
	switch {
	case c.Value == nil || c.Stale && c.Millis > req.MaxStale:
		return Answer{Status: Miss}, true
	case c.Stale:
		return Answer{Status: Stale, Value: c.Value, Millis: c.Millis}, true
	default:
		return Answer{Status: Hit, Value: c.Value, Millis: c.Millis}, c.refreshEarly(req.Beta)
	}
}

// Suffices reports that the request is a [Hit] whatever a table holds.
func (c *Cached) Suffices(req *Request) bool {
	return c.Value != nil && !c.Stale && !c.mayRefresh(req.Beta) && req.isNew()
}

// isNew reports that no table can have seen the request before.
func (req *Request) isNew() bool { return !req.Reader.parked && len(req.Nonce) == 0 }

func (c *Cached) mayRefresh(beta float64) bool {
	return c.LoadTime != 0 && beta != 0 && c.Millis <= c.TTL/2
}

// refreshEarly is XFetch: the chance of being chosen rises exponentially as
// the time left falls towards the time that a load takes.
func (c *Cached) refreshEarly(beta float64) bool {
	return c.mayRefresh(beta) && float64(c.LoadTime)*beta*rand.ExpFloat64() >= float64(c.Millis)
}

// decide amends the cache's answer by what is known of the key's loads.
func (t *Table) decide(s *state, answer Answer, wantsLoad bool, req *Request, now int64) Answer {
	if g := s.live; g != nil && len(req.Nonce) > 0 && g.nonce == string(req.Nonce) {
		g.holder = req.Reader // The retry may have come on a new connection.
		return g.attach(answer, now)
	}
	// A plain reader cannot be told that a row is absent, so it loads as usual.
	if s.verdict != 0 && (s.verdict != Absent || !req.Plain) {
		if answer.Status == Miss || answer.Status == Stale && s.verdict == Pass {
			return Answer{Status: s.verdict, Millis: s.verdictUntil - now}
		}
		return answer
	}
	r := req.Reader
	leaving := r.parked && r.CannotWait
	// A reader who can report a missing row need not wait for one who cannot.
	free := s.live == nil || !s.loading() && !req.Plain && answer.Status == Miss
	if wantsLoad && free && s.isNext(r) && !leaving && r.holdsSlot(req.Limit) {
		return t.grant(s, answer, req, now)
	}
	if answer.Status == Miss {
		return t.wait(s, req, now)
	}
	return answer
}

// holdsSlot claims a slot for r, if it has not yet, and reports whether r has it.
func (r *Reader) holdsSlot(limit Limit) bool {
	if r.slot == nil && limit != nil {
		r.slot = limit.Claim(r.Wake)
	}
	return r.slot == nil || r.slot.Held()
}

// grant gives the reader the key's lease, if the table has room for it.
func (t *Table) grant(s *state, answer Answer, req *Request, now int64) Answer {
	if !t.makeRoom(s.size() - s.bytes + grantBytes + int64(len(req.Nonce))) {
		if answer.Status == Miss {
			return Answer{Status: Pass}
		}
		return answer
	}
	r := req.Reader
	g := &grant{at: now, expires: now + req.Length, nonce: string(req.Nonce), holder: r, slot: r.slot}
	g.loadingUntil = g.expires
	if req.Plain {
		g.loadingUntil = min(g.expires, now+req.Wait)
		r.plainLoads.Add(1)
		answer = Answer{Status: Miss}
	} else {
		g.token = Token(max(rand.Uint64(), 1))
	}
	s.live, r.slot = g, nil
	t.stats.Granted++
	t.stats.Loading++
	if answer.Status == Hit {
		t.stats.EarlyRefreshes++
	}
	return g.attach(answer, now)
}

// attach adds g's token to an answer for its holder.
func (g *grant) attach(answer Answer, now int64) Answer {
	answer.Token = g.token
	if answer.Status == Miss {
		answer.Millis = g.expires - now
	}
	return answer
}

// wait answers a reader who has no value and cannot have the lease.
func (t *Table) wait(s *state, req *Request, now int64) Answer {
	r, g := req.Reader, s.live
	until := s.patience(req, now)
	if until <= now {
		retry := int64(minRetry)
		if g != nil {
			retry = min(max((now-g.at)/2, minRetry), maxRetry, g.expires-now)
		}
		return Answer{Status: Wait, Millis: retry}
	}
	if !r.parked {
		t.park(s, r, now)
	}
	if s.loading() && s.isNext(r) {
		until = min(until, g.loadingUntil)
	}
	return Answer{Status: Parked, Millis: until}
}

// patience returns the instant until which the reader may be parked.
func (s *state) patience(req *Request, now int64) int64 {
	r, g := req.Reader, s.live
	if req.Immediate || r.CannotWait || r.plainLoads.Load() > 0 || g != nil && g.holder == r {
		return now
	}
	since := now
	if r.parked {
		since = r.since
	}
	until := since + req.Wait
	if req.Plain && g != nil && g.at <= until {
		return g.at + req.Wait
	}
	return until
}
