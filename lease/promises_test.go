package lease_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/corral-cache/corral/lease"
)

// A simulation drives a table with readers, loaders and writers of an origin
// whose rows hold their version. Rows with an odd version do not exist.
type simulation struct {
	*rig
	random   *rand.Rand
	versions map[string]int
	visits   []visit // one for each of the rig's readers
	loads    []load
}

// A visit is a reader's current request.
type visit struct {
	oldest int   // the row's version when the reader arrived
	alarm  int64 // when a parked reader reads again unwoken
}

type load struct {
	name    string
	token   lease.Token
	version int
	expires int64
}

func (s *simulation) anyName() string { return strconv.Itoa(s.random.IntN(4)) }

func (s *simulation) read(i int) {
	c, v := s.readers[i], &s.visits[i]
	if !c.Reader.Parked() {
		c.name, c.Wait = s.anyName(), s.random.Int64N(3*length)
		v.oldest = s.versions[c.name]
	}
	answer, current := c.read(), s.versions[c.name]
	switch answer.Status {
	case lease.Parked:
		if v.alarm = answer.Millis; v.alarm <= s.now {
			s.t.Fatalf("parked at %d until %d", s.now, v.alarm)
		}
	case lease.Hit:
		if version, _ := strconv.Atoi(string(answer.Value)); version < v.oldest {
			s.t.Fatalf("promise 2: a reader who came after version %d got %d", v.oldest, version)
		}
	case lease.Absent:
		if v.oldest == current && current%2 == 0 {
			s.t.Fatal("promise 2: a row that existed throughout was reported absent")
		}
	}
	if answer.Token != 0 {
		if s.loading(c.name) {
			s.t.Fatal("promise 1: a key has two live leases")
		}
		s.loads = append(s.loads, load{c.name, answer.Token, current, s.now + length})
	}
}

func (s *simulation) loading(name string) bool {
	return slices.ContainsFunc(s.loads, func(l load) bool { return l.name == name && s.now < l.expires })
}

func (s *simulation) finish(i int) {
	l := s.loads[i]
	s.loads = slices.Delete(s.loads, i, i+1)
	var valid bool
	switch n := s.random.IntN(12); {
	case n < 3:
		valid = s.release(l.name, l.token, []lease.Status{0, lease.Fail, lease.Pass}[n], 100)
	case l.version%2 == 1:
		valid = s.fillAbsent(l.name, l.token)
	default:
		valid = s.fill(l.name, l.token, strconv.Itoa(l.version))
	}
	if valid && l.version != s.versions[l.name] {
		s.t.Fatalf("promise 2: version %d was accepted after %d", l.version, s.versions[l.name])
	}
}

// wakeReaders lets the parked readers who have cause read again. Then each
// that is left must be waiting for a load or a slot.
func (s *simulation) wakeReaders(l *limit) {
	for again := true; again; {
		again = false
		for i, c := range s.readers {
			if c.Reader.Parked() && (c.woken || s.visits[i].alarm <= s.now) {
				s.read(i)
				again = true
			}
		}
	}
	for _, c := range s.readers {
		if c.Reader.Parked() && !s.loading(c.name) && len(l.claims) <= l.slots {
			s.t.Fatal("a reader is parked with nothing to wait for")
		}
	}
}

func (s *simulation) step(l *limit) {
	switch n, name := s.random.IntN(20), s.anyName(); {
	case n < 8:
		s.read(s.random.IntN(len(s.readers)))
	case n < 10 && len(s.loads) > 0:
		s.finish(s.random.IntN(len(s.loads)))
	case n < 13:
		s.versions[name]++
		s.del(name)
	case n < 14:
		delete(s.values, name) // Expiry voids nothing.
	case n < 15:
		s.readers[s.random.IntN(len(s.readers))].withdraw()
	case n < 16:
		s.pass(s.random.Int64N(length / 2))
	case n < 17:
		s.now += s.random.Int64N(length / 2)
	default:
		s.wakeReaders(l)
	}
}

func TestPromisesHoldInRandomHistories(t *testing.T) {
	for seed := range 30 {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			l := newLimit(t, 1+seed%5)
			s := &simulation{
				rig:      newRig(t, []int64{roomy, 1200}[seed%2]),
				random:   rand.New(rand.NewPCG(uint64(seed), 0)),
				versions: make(map[string]int),
				visits:   make([]visit, 10),
			}
			for range s.visits {
				s.reader("").limited(l)
			}
			for range 3000 {
				s.step(l)
				if got := s.Stats().Loading; got > int64(l.slots) {
					t.Fatalf("%d loads share %d slots", got, l.slots)
				}
			}
			if got := s.Stats(); got.Filled == 0 || got.Rejected == 0 || got.TimedOut == 0 {
				t.Errorf("the history is too tame: %+v", got)
			}
		})
	}
}
