package tests

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/corral-cache/corral/tests/internal/harness"
)

// window sends half a second's traffic and returns the hottest key's name and
// its number of copies.
func (s *scene) window(requests int, command func(i int) string) (hottest string, copies int) {
	s.t.Helper()
	pipeline(s.t, s.admin, requests, command)
	s.Advance(500 * time.Millisecond)
	row := s.admin.Must("HOTKEY.LIST 1").Elems[0].Texts()
	return row[0], len(s.admin.Must("HOTKEY.REPLICAS " + row[0]).Elems)
}

func TestHotKeyGetsCopiesAndLosesThem(t *testing.T) {
	mixed := func(i int) string {
		if i%4 == 0 {
			return "GET hot"
		}
		return fmt.Sprintf("GET cold:%d", i)
	}
	for name, cool := range map[string]func(*scene){
		"when it cools": func(s *scene) { s.window(100, mixed) },
		"when it is written too often": func(s *scene) {
			s.window(10_000, func(i int) string { return []string{"GET hot", "GET hot", "SET hot v"}[i%3] })
		},
		"when the threshold is lifted": func(s *scene) {
			s.admin.Must("CONFIG SET hotkey-threshold 0")
			s.window(20_000, mixed)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.admin.Must("SET hot v")
			if hottest, _ := s.window(20_000, mixed); hottest != "hot" {
				t.Fatalf("the hottest key is %q", hottest)
			}
			row := s.admin.Must("HOTKEY.LIST 1").Elems[0].Texts()
			if rate, _ := strconv.Atoi(row[1]); rate < 8500 || rate > 11_500 {
				t.Errorf("got %v, want about 10,000 reads a second", row)
			}
			if _, copies := s.window(20_000, mixed); copies == 0 || s.admin.Info("hot_keys") != "1" {
				t.Fatalf("the key has %d copies", copies)
			}
			s.admin.Expect("GET hot#0", "nil") // Automatic copies answer to no name.

			cool(s)
			s.admin.Expect("HOTKEY.REPLICAS hot", "[]")
			s.admin.Expect("GET hot", `"v"`)
		})
	}
}

func TestEvenTrafficHasNoHotKey(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"hotkey-threshold": "1"})
	pipeline(t, s.admin, 1000, func(i int) string { return fmt.Sprintf("SET k:%d v", i) })
	for range 3 {
		if hottest, copies := s.window(20_000, func(i int) string { return fmt.Sprintf("GET k:%d", i%1000) }); copies > 0 {
			t.Fatalf("%s has %d copies", hottest, copies)
		}
	}
}

func TestByCountRemembersKeysThatHaveCooled(t *testing.T) {
	s := newScene(t)
	s.window(300, func(i int) string { return []string{"GET twice", "GET twice", "GET once"}[i%3] })
	s.Advance(time.Minute)
	s.admin.Expect("HOTKEY.LIST", "[]")
	s.admin.Expect("HOTKEY.LIST BYCOUNT", `[["twice" 200 0] ["once" 100 0]]`)
	s.admin.Must("SELECT 1")
	s.admin.Expect("HOTKEY.LIST BYCOUNT", "[]")
}

func TestCopiesAreOnDifferentShards(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"shards": "16"})
	s.admin.Must("HOTKEY.SPREAD k 16")
	shards := make(map[string]bool)
	for i, replica := range s.admin.Must("HOTKEY.REPLICAS k").Elems {
		if name := replica.Texts()[0]; name != "k#"+strconv.Itoa(i) {
			t.Errorf("copy %d is named %q", i, name)
		}
		shards[replica.Texts()[1]] = true
	}
	if len(shards) != 16 {
		t.Errorf("16 copies are on %d shards", len(shards))
	}
}

func TestCopiesStayWithinTheirBudget(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"hotkey-memory-limit": "25000"})
	value := strings.Repeat("v", 10_000)
	pipeline(t, s.admin, 5, func(i int) string { return fmt.Sprintf("SET k%d %s", i, value) })
	before := infoInt(t, s.admin, "used_memory")
	for i := range 5 {
		s.admin.Must(fmt.Sprintf("HOTKEY.SPREAD k%d 4", i))
		s.admin.Expect(fmt.Sprintf("STRLEN k%d#3", i), "10000")
	}
	if taken := infoInt(t, s.admin, "used_memory") - before; taken < 20_000 || taken > 25_000 {
		t.Errorf("the copies take %d bytes", taken)
	}
	pipeline(t, s.admin, 5, func(i int) string { return fmt.Sprintf("HOTKEY.SPREAD k%d 0", i) })
	if after := infoInt(t, s.admin, "used_memory"); after != before {
		t.Errorf("%d bytes are left over", after-before)
	}
}

func TestNoCopyIsReadAfterAWriteIsAcknowledged(t *testing.T) {
	s := newScene(t)
	s.admin.Must("SET k 0")
	s.admin.Must("HOTKEY.SPREAD k 4")
	var acknowledged atomic.Int64
	var done atomic.Bool
	var wg sync.WaitGroup
	for _, name := range []string{"k", "k", "k", "k#0", "k#3"} {
		conn := s.dial().Conn
		wg.Go(func() {
			for !done.Load() {
				floor := acknowledged.Load()
				reply, err := conn.Do("GET", name)
				if version, _ := strconv.ParseInt(reply.Text, 10, 64); err != nil || version < floor {
					t.Errorf("GET %s: %v, %v after version %d", name, reply, err, floor)
					return
				}
			}
		})
	}
	writes := [][]string{
		{"SET k %d"},
		{"MSET other 0 k %d"},
		{"SET next %d", "RENAME next k"},
		{"SET k %d", "HOTKEY.SPREAD k 8", "HOTKEY.SPREAD k 4"},
	}
	for version := int64(1); version <= 1000; version++ {
		commands := writes[version%int64(len(writes))]
		s.admin.Must(fmt.Sprintf(commands[0], version))
		for _, command := range commands[1:] {
			s.admin.Must(command)
		}
		acknowledged.Store(version)
	}
	done.Store(true)
	wg.Wait()
}

// Copies come and go with each window while the key is written and deleted.
func TestAutomaticCopiesAreNeverOld(t *testing.T) {
	s := newSceneWith(t, harness.Settings{"hotkey-threshold": "1"})
	var done atomic.Bool
	var wg sync.WaitGroup
	defer wg.Wait()
	defer done.Store(true)
	for range 2 {
		conn := s.dial().Conn
		wg.Go(func() {
			for !done.Load() {
				if _, err := conn.Do("GET", "k"); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	copied := 0
	for round := range 60 {
		reads := []int{500, 500, 0}[round%3] // With none, the key is written too often.
		s.admin.Must("SET k kept")
		pipeline(t, s.admin, reads, func(int) string { return "GET k" })
		copied += infoInt(t, s.admin, "hot_keys")
		s.Advance(300 * time.Millisecond)
		for i, removal := range []string{"DEL k", "FLUSHDB", "PEXPIRE k 0"} {
			s.admin.Must(fmt.Sprint("SET k ", i))
			s.admin.Expect("GET k", fmt.Sprintf(`"%d"`, i))
			s.admin.Must(removal)
			s.admin.Expect("GET k", "nil")
		}
		s.admin.Must("HOTKEY.LIST")
	}
	if copied == 0 {
		t.Error("the key never had copies")
	}
}
