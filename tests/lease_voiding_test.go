package tests

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// In these tables "k" is the leased key and "source" is a string. The last
// command of a case is the one under test; any before it prepare the ground.
var (
	voidingCases = []string{
		"APPEND k v",
		"BF.ADD k item",
		"BF.MADD k item",
		"BF.RESERVE k 0.01 10",
		"BITFIELD k SET u8 0 1",
		"BITOP NOT k source",
		"BITOP OR k absent",
		"COPY source k",
		"SELECT 1; SET k v; COPY k k DB 0",
		"DECR k",
		"DECRBY k 2",
		"DEL k",
		"DEL source k",
		"DELEX k",
		"DELEX k IFEQ other",
		"DELIFEQ k other",
		"EXPIRE k 0",
		"EXPIREAT k 1",
		"FLUSHALL",
		"SELECT 1; FLUSHALL ASYNC",
		"FLUSHDB",
		"GETDEL k",
		"GETSET k v",
		"INCR k",
		"INCRBY k 2",
		"INCRBYFLOAT k 0.5",
		"LEASE.STALE k EX 10",
		"SELECT 1; SET k v; MOVE k 0",
		"MSET other v k v",
		"MSETNX other v k v",
		"PEXPIRE k -1",
		"PEXPIREAT k 1",
		"PSETEX k 1000 v",
		"RENAME source k",
		"RENAMENX source k",
		"SET k v",
		"SET k v XX",
		"SET k v IFEQ other",
		"SET k v PXAT 1",
		"SETBIT k 0 1",
		"SETEX k 1 v",
		"SETNX k v",
		"SETRANGE k 0 v",
		"SWAPDB 0 1",
		"SWAPDB 1 0; SWAPDB 1 0",
		"UNLINK k",
	}
	sparingCases = []string{
		// Extending a TTL says nothing about the origin.
		"EXPIRE k 100",
		"EXPIREAT k 4102444800",
		"GETEX k EX 100",
		"PERSIST k",
		"PEXPIRE k 100000",
		"PEXPIREAT k 4102444800000",
		// Neither does a read, or a token that is not the key's.
		"GET k",
		"BITOP NOT other k",
		"COPY k other",
		"LEASE.EXTEND k forged 1000",
		"LEASE.GET k",
		"LEASE.NIL k forged EX 1",
		"LEASE.RELEASE k forged",
		"LEASE.SET k forged v EX 1",
		// These are about other keys.
		"DEL source",
		"SELECT 1; DEL k",
		"SELECT 1; FLUSHDB",
		"SWAPDB 1 2",
	}
)

func TestWritesVoidTokens(t *testing.T) {
	for _, commands := range voidingCases {
		testFillAfter(t, commands, "0")
	}
}

func TestOtherCommandsSpareTokens(t *testing.T) {
	for _, commands := range sparingCases {
		testFillAfter(t, commands, "1")
	}
}

func TestEveryWriteCommandHasAVoidingCase(t *testing.T) {
	covered := map[string]bool{}
	for _, commands := range slices.Concat(voidingCases, sparingCases) {
		last := commands[strings.LastIndex(commands, ";")+1:]
		covered[strings.ToLower(strings.Fields(last)[0])] = true
	}
	writers := 0
	for name, command := range newScene(t).admin.Commands() {
		if !slices.Contains(command.Flags.Texts(), "write") {
			continue
		}
		writers++
		if !covered[name] {
			t.Errorf("%s is flagged as a write: add it to voidingCases or sparingCases", name)
		}
	}
	if writers == 0 {
		t.Error("COMMAND flags no command as a write")
	}
}

// testFillAfter runs commands between a grant and its fill, for both states
// in which a key is leased.
func testFillAfter(t *testing.T, commands, wantStored string) {
	for _, state := range []string{"cold", "stale"} {
		t.Run(commands+"/"+state, func(t *testing.T) {
			s := newScene(t)
			s.admin.Must("SET source v")
			if state == "stale" {
				s.admin.Must("SET k old EX 1 GRACE 60")
				s.Advance(2 * time.Second)
			}
			holder, token := s.hold()
			for command := range strings.SplitSeq(commands, ";") {
				s.admin.Must(command)
			}

			holder.Expect("LEASE.SET k "+token+" loaded EX 60", wantStored)
			// MGET, since the key may now be of another type.
			now := holder.Must("MGET k")
			if isStored := now.String() == `["loaded"]`; isStored != (wantStored == "1") {
				t.Errorf("the fill was answered %s, and the key holds %v", wantStored, now)
			}
		})
	}
}

func TestTokenIsVoidInAnotherRun(t *testing.T) {
	_, earlier := newScene(t).hold()
	holder, token := newScene(t).hold()
	holder.Expect("LEASE.SET k "+earlier+" outdated EX 60", "0")
	holder.Expect("LEASE.SET k "+token+" current EX 60", "1")
}
