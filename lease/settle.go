package lease

import "slices"

// Fill ends a lease with the value that was loaded, and hands the value to the
// waiters. If the token is valid it returns the time that the load took; the
// caller then stores the value, and calls [Table.Stored] as for any write.
func (t *Table) Fill(key Key, token Token, value []byte, ttl, now int64) (loadTime int64, valid bool) {
	valid = t.settle(key, token, now, func(s *state, g *grant) {
		loadTime = max(now-g.at, 1)
		if g.voided == 0 {
			s.verdict = 0 // The origin works again.
		}
		if s.waiters.Len() == 0 {
			return
		}
		answer := Answer{Status: Hit, Value: append([]byte{}, value...)}
		if g.voided == 0 {
			answer.Millis = ttl
		}
		t.hand(s, g, answer)
	})
	t.countFill(valid)
	return loadTime, valid
}

// FillAbsent ends a lease with the news that the origin has no such row, and
// remembers that for ttl. If the token is valid it first calls remove, which
// must delete what the cache holds under the key.
func (t *Table) FillAbsent(key Key, token Token, ttl, now int64, remove func()) (valid bool) {
	valid = t.settle(key, token, now, func(s *state, g *grant) {
		answer := Answer{Status: Absent}
		if g.voided == 0 {
			answer.Millis = ttl
		}
		t.hand(s, g, answer)
	})
	t.countFill(valid)
	if valid {
		remove()
		s := t.open(key, now)
		if t.makeRoom(s.size() - s.bytes) {
			s.verdict, s.verdictUntil = Absent, now+ttl
		}
		t.file(s, now)
	}
	return valid
}

func (t *Table) countFill(valid bool) {
	if valid {
		t.stats.Filled++
	} else {
		t.stats.Rejected++
	}
}

// Release ends a lease with nothing loaded. With a zero verdict the first
// waiter gets the next lease. With Fail or Pass, every reader is told so for
// the length of time.
func (t *Table) Release(key Key, token Token, verdict Status, length, now int64) (valid bool) {
	return t.settle(key, token, now, func(s *state, g *grant) {
		// A write ends a Pass, but does not mend the origin.
		if verdict == 0 || g.voided != 0 && (verdict == Pass || s.verdict != 0) {
			return
		}
		s.verdict, s.verdictUntil = verdict, now+length
		if g.voided != 0 {
			s.wakeAll() // The write may have left them a value.
			return
		}
		t.hand(s, g, Answer{Status: verdict, Millis: length})
	})
}

// settle redeems a token and, if the table knew it, calls then. It reports
// whether the token was valid: known, and not voided.
func (t *Table) settle(key Key, token Token, now int64, then func(*state, *grant)) bool {
	s := t.find(key, now)
	if s == nil {
		return false
	}
	g := t.redeem(s, token)
	if g != nil {
		then(s, g)
	}
	t.file(s, now)
	return g != nil && g.voided == 0
}

// Extend makes a live lease with a valid token last for length from now.
func (t *Table) Extend(key Key, token Token, length, now int64) (extended bool) {
	s := t.find(key, now)
	if s == nil {
		return false
	}
	if g := s.live; g != nil && token != 0 && g.token == token && g.voided == 0 {
		g.expires = now + length
		g.loadingUntil = g.expires
		s.wakeFirst() // It watches the old timeout.
		extended = true
	}
	t.file(s, now)
	return extended
}

// Void tells the table that a key has been written to or deleted, or that
// someone tried.
func (t *Table) Void(key Key, now int64) {
	if s := t.find(key, now); s != nil {
		t.void(s)
		t.file(s, now)
	}
}

// Stored is [Table.Void] for a write that leaves a value under the key.
func (t *Table) Stored(key Key, now int64) {
	s := t.find(key, now)
	if s == nil {
		return
	}
	t.void(s)
	if s.live != nil && s.live.token == 0 {
		t.stats.Filled++
		t.endLive(s)
	}
	s.wakeAll()
	t.file(s, now)
}

// VoidDB is [Table.Void] for every key of a database whose contents have been
// replaced.
func (t *Table) VoidDB(db int, now int64) {
	for _, s := range slices.Clone(t.byDue) {
		if s.key.db == db {
			t.void(s)
			s.wakeFirst() // There may be a value now.
			t.file(s, now)
		}
	}
}

func (t *Table) void(s *state) {
	t.voids++
	if s.live != nil && s.live.voided == 0 {
		s.live.voided = t.voids
	}
	for _, g := range s.lapsed {
		if g.voided == 0 {
			g.voided = t.voids
		}
	}
	if s.verdict != Fail {
		s.verdict = 0
	}
}
