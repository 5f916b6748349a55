package lease

// Info describes the loading of one key.
type Info struct {
	// LeaseLeft is the time until the live lease times out, or 0 if none is out.
	LeaseLeft int64
	// Voided says that the live lease's fill will be rejected.
	Voided  bool
	Waiters int
	// Verdict is Absent, Fail or Pass for VerdictLeft more, or else zero.
	Verdict     Status
	VerdictLeft int64
}

// Info describes a key and changes nothing.
func (t *Table) Info(key Key, now int64) Info {
	s := t.states[stateKey{key.DB, string(key.Name)}]
	if s == nil {
		return Info{}
	}
	info := Info{Waiters: s.waiters.Len()}
	if g := s.live; g != nil && now < g.expires {
		info.LeaseLeft, info.Voided = g.expires-now, g.voided != 0
	}
	if s.verdict != 0 && now < s.verdictUntil {
		info.Verdict, info.VerdictLeft = s.verdict, s.verdictUntil-now
	}
	return info
}
