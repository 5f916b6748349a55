package tests

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/proc"
)

func TestWarmCommand(t *testing.T) {
	corral, err := proc.BuildCorral(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]func(*testing.T, warmShell){
		"outcomes":   testWarmOutcomes,
		"options":    testWarmOptions,
		"round trip": testWarmRoundTrip,
		"refusals":   testWarmRefusals,
	} {
		t.Run(name, func(t *testing.T) { test(t, warmShell{newScene(t), corral.Path}) })
	}
}

// A warmShell runs the binary's warm commands on a scene's server.
type warmShell struct {
	*scene
	binary string
}

// run takes what follows "corral warm" as words, and a script for the loader.
func (s warmShell) run(words, script, stdin string, wantStatus int) (stdout, stderr string) {
	s.t.Helper()
	verb, flags, _ := strings.Cut(words, " ")
	args := append([]string{"warm", verb, "--addr", s.Addr}, strings.Fields(flags)...)
	if script != "" {
		args = append(args, "-", "--", "sh", "-c", script)
	}
	var out, errOut strings.Builder
	cmd := exec.CommandContext(s.t.Context(), s.binary, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errOut
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != wantStatus {
		s.t.Fatalf("warm %s: got %v, want exit status %d\n%s%s", words, err, wantStatus, &out, &errOut)
	}
	return out.String(), errOut.String()
}

func expectText(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("got %q, want it to contain %q", got, part)
	}
}

func testWarmOutcomes(t *testing.T, s warmShell) {
	s.admin.Must("SET present old")
	s.admin.Must("LEASE.GET busy")
	const loader = `case $CORRAL_KEY in
		missing) exit 44;;
		k) printf half; echo no route >&2; exit 1;;
		*) echo "row $CORRAL_KEY";;
	esac`
	summary, log := s.run("load --ttl 1m", loader, "cold\npresent\nbusy\nmissing\nk\n", 1)
	expectText(t, summary, "5 of 5 keys: 1 loaded, 1 present, 1 busy, 1 missing, 1 failed\n")
	expectText(t, log, "k: loader: exit status 1: no route\n")
	s.admin.Expect("MGET cold present busy missing k", `["row cold\n" "old" nil nil nil]`)
	s.admin.Expect("LEASE.GET missing", "[+absent nil nil 30000]")
	s.expectLease("lease", "none")
	s.expectLease("verdict", "none") // The application may load the key at once.
}

func testWarmOptions(t *testing.T, s warmShell) {
	s.admin.Must("SELECT 3")
	s.run("load --db 3 --ttl 1m --grace 0 --trim-newline", `printf 'v\n\r\n'`, "k", 0)
	s.admin.Expect("GET k", `"v\n"`)
	s.expectLease("ttl", "60000")
	s.expectLease("grace", "0")

	s.run("load --addr redis://"+s.Addr+"/3 --ttl 1m --negative-ttl 2s", "exit 44", "missing", 0)
	s.admin.Expect("LEASE.GET missing", "[+absent nil nil 2000]")

	_, log := s.run("load --ttl 1m --timeout 10ms", "sleep 60", "slow", 1)
	expectText(t, log, "slow: ")
	_, log = s.run("load --ttl 1m", "true", `"a\x00"`, 1)
	expectText(t, log, "--key-on-stdin")
}

func testWarmRoundTrip(t *testing.T, s warmShell) {
	do := func(args ...string) string {
		reply, err := s.admin.Do(args...)
		if err != nil {
			t.Fatal(err)
		}
		return reply.Text
	}
	keys := []string{"plain", "", "-n", "$(exit 1); *", " two\r\nlines ", `"quoted"`, "\xff\x00", "\ufeffé"}
	var reads [][]string
	for _, key := range keys {
		do("SET", key, "v")
		for range 100 {
			reads = append(reads, []string{"GET", key})
		}
	}
	var list string
	fixture.Eventually(t, "every key to be sampled", func() bool {
		if err := s.admin.Send(reads...); err != nil {
			t.Fatal(err)
		}
		for range reads {
			s.admin.Reply()
		}
		list, _ = s.run("list", "", "", 0)
		return strings.Count(list, "\n") == len(keys)
	})
	if top, _ := s.run("list --count 2", "", "", 0); strings.Count(top, "\n") != 2 {
		t.Errorf("--count 2 printed %q", top)
	}
	fixture.Eventually(t, "only the matching key to be listed", func() bool {
		s.admin.Must("MGET wanted:1 corral-drill:wanted:1")
		matching, _ := s.run("list --match *wanted:*", "", "", 0)
		return matching == "wanted:1\n"
	})

	s.admin.Must("FLUSHALL")
	s.run("load --ttl 1m --rate 1000 --key-on-stdin", "printf row; cat", list, 0)
	s.admin.Expect("DBSIZE", strconv.Itoa(len(keys)))
	for _, key := range keys {
		if got := do("GET", key); got != "row"+key {
			t.Errorf("%q holds %q", key, got)
		}
	}
}

func testWarmRefusals(t *testing.T, s warmShell) {
	for words, complaint := range map[string]string{
		"list --count 16385":                            "--count",
		"list keys.txt":                                 "unexpected argument",
		"list --addr " + fixture.SocketPath(t):          "connect to",
		"load - -- true":                                "--ttl is required",
		"load --ttl 0 - -- true":                        "--ttl",
		"load --ttl 1m --rate 0 - -- true":              "--rate",
		"load --ttl 1m --rate NaN - -- true":            "--rate",
		"load --ttl 1m --concurrency 0 - -- true":       "--concurrency",
		"load --ttl 1m --grace -1s - -- true":           "--grace",
		"load --ttl 1m - --rate 5 -- true":              "flags, then FILE",
		"load --ttl 1m - -- ./no-such-loader":           "no-such-loader",
		"load --ttl 1m /dev/null -- true":               "has no keys",
		"load --ttl 1m no-such-list -- true":            "no-such-list",
		"load --ttl 1m --max-failures 1 - -- printf ok": "line 2",
	} {
		_, log := s.run(words, "", "k\n\"open", 1)
		expectText(t, log, complaint)
	}
	s.admin.Expect("DBSIZE", "0")
}
