package tests

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/corral-cache/corral/tests/internal/harness"
)

// deadlines returns the PEXPIRETIME of prefix:0 and onwards.
func (s *scene) deadlines(prefix string, n int) (instants []int64) {
	s.t.Helper()
	for _, reply := range pipeline(s.t, s.admin, n, func(i int) string { return fmt.Sprintf("PEXPIRETIME %s:%d", prefix, i) }) {
		instant, err := strconv.ParseInt(reply.Text, 10, 64)
		if err != nil {
			s.t.Fatal(err)
		}
		instants = append(instants, instant)
	}
	return instants
}

// deadlineIn returns the deadline of an ordinary key that is given ttl now.
func (s *scene) deadlineIn(ttl string) int64 {
	s.admin.Must("SET probe:0 v NX " + ttl)
	defer s.admin.Must("DEL probe:0")
	return s.deadlines("probe", 1)[0]
}

func TestAvalancheIsSpreadEvenly(t *testing.T) {
	const keys = 50_000
	s := newSceneWith(t, harness.Settings{"protect": "k:* spread=50%"})
	asked := s.deadlineIn("EX 10")
	pipeline(t, s.admin, keys, func(i int) string { return fmt.Sprintf("SET k:%d v EX 10", i) })

	perSecond := make(map[int64]int)
	for _, deadline := range s.deadlines("k", keys) {
		if deadline > asked || deadline < asked-5000 {
			t.Fatalf("a deadline was moved by %d ms", deadline-asked)
		}
		perSecond[(asked-deadline)/1000]++
	}
	for second, n := range perSecond {
		if n > 10_500 {
			t.Errorf("%d keys expire %d s before the TTL", n, second)
		}
	}
	if moved := infoInt(t, s.admin, "deadlines_moved"); moved != keys-100 {
		t.Errorf("%d deadlines were moved", moved)
	}
}

func TestMovedEntryKeepsItsGraceAndIsMovedOnce(t *testing.T) {
	s := newScene(t)
	asked := s.deadlineIn("EX 100")
	pipeline(t, s.admin, 101, func(i int) string { return fmt.Sprintf("SET k:%d v EX 100 GRACE 7", i) })
	moved := s.deadlines("k", 101)[100]
	if moved >= asked || moved < asked-20_000 {
		t.Fatalf("the deadline was moved by %d ms", moved-asked)
	}
	s.admin.Must("RENAME k:100 renamed:0")
	if got := s.deadlines("renamed", 1)[0]; got != moved {
		t.Errorf("RENAME moved the deadline by %d ms", got-moved)
	}
	s.Advance(time.Duration(100_000-(asked-moved)+7000) * time.Millisecond)
	s.admin.Expect("EXISTS renamed:0", "1")
	s.Advance(time.Millisecond)
	s.admin.Expect("EXISTS renamed:0", "0")
}

func TestOnlyDeadlinesThatExistMakeACrowd(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"protect": "*"})
	pipeline(t, s.admin, 1000, func(int) string { return "SET same v EX 10" })
	for _, removal := range []string{"FLUSHALL", "FLUSHDB"} {
		s.admin.Must(removal)
		pipeline(t, s.admin, 100, func(i int) string { return fmt.Sprintf("SET k:%d v EX 10", i) })
	}
	if moved := infoInt(t, s.admin, "deadlines_moved"); moved != 0 {
		t.Errorf("%d deadlines were moved", moved)
	}
}

func TestLocksAndOrdinaryKeysEndOnTimeWithEveryFeatureOn(t *testing.T) {
	const keys = 500
	s := newSceneWith(t, harness.Settings{"protect": "p:* grace=1h spread=100% max-loads=1000", "max-loads": "2000", "spread": "100%"})
	s.admin.Must("HOTKEY.SPREAD p:lock:0 4")
	s.admin.Must("HOTKEY.SPREAD free:0 4")
	for _, command := range []string{"SET p:cached:%d v EX 10", "SET p:lock:%d v NX EX 10", "SET free:%d v EX 10"} {
		pipeline(t, s.admin, keys, func(i int) string { return fmt.Sprintf(command, i) })
	}
	expectAll := func(want string) {
		t.Helper()
		for _, command := range []string{"GET p:lock:%d", "GET free:%d"} {
			for i, got := range pipeline(t, s.admin, keys, func(i int) string { return fmt.Sprintf(command, i) }) {
				if got.String() != want {
					t.Fatalf(command+": got %v, want %s", i, got, want)
				}
			}
		}
	}
	expectAll(`"v"`)
	s.Advance(10 * time.Second)
	expectAll(`"v"`)
	s.Advance(time.Millisecond)
	expectAll("nil")
}

func TestForecastOfALargeDatabaseIsAFairSample(t *testing.T) {
	const keys = 150_000
	s := newScene(t)
	pipeline(t, s.admin, keys/100, func(i int) string {
		command := "MSET"
		for j := range 100 {
			command += fmt.Sprintf(" k:%d v", 100*i+j)
		}
		return command
	})
	pipeline(t, s.admin, keys/10, func(i int) string { return fmt.Sprintf("EXPIRE k:%d 30", i) })
	bucket := s.admin.Must("EXPIRY.FORECAST BUCKETS 1").Elems[0].Texts()
	if n, err := strconv.Atoi(bucket[2]); err != nil || n < keys/10*94/100 || n > keys/10*106/100 {
		t.Errorf("got %v, want about %d ordinary keys", bucket, keys/10)
	}
}

func TestEntryThatTurnsOrdinaryGetsItsWholeTTLBack(t *testing.T) {
	for _, write := range []string{"INCR k:%d", "SET k:%d 1 KEEPTTL"} {
		s := newSceneWith(t, harness.Settings{"protect": "k:*"})
		asked := s.deadlineIn("EX 100")
		pipeline(t, s.admin, 300, func(i int) string { return fmt.Sprintf("SET k:%d 0 EX 100", i) })
		pipeline(t, s.admin, 300, func(i int) string { return fmt.Sprintf(write, i) })
		for _, deadline := range s.deadlines("k", 300) {
			if deadline != asked {
				t.Fatalf("after %q a key ends %d ms early", write, asked-deadline)
			}
		}
	}
}
