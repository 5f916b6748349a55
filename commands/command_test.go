package commands

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/redcon"

	"github.com/corral-cache/corral/commands/config"
	"github.com/corral-cache/corral/expiry"
)

// rows returns every command and subcommand.
func rows() (all []*command) {
	for _, cmd := range allCommands.all {
		all = append(append(all, cmd), cmd.subcommands...)
	}
	return all
}

func (cmd *command) words() [][]byte { return bytes.Split([]byte(cmd.fullName), []byte("|")) }

// extent returns the fewest and the most words that fit a syntax.
func extent(arguments ...argument) (fewest, most float64) {
	for _, a := range arguments {
		low, high := 1.0, 1.0
		switch a.kind {
		case "block":
			low, high = extent(a.parts...)
		case "oneof":
			low = math.Inf(1)
			for _, choice := range a.parts {
				l, h := extent(choice)
				low, high = min(low, l), max(high, h)
			}
		}
		if a.optional {
			low = 0
		}
		if a.multiple {
			high = math.Inf(1)
		}
		fewest, most = fewest+low, most+high
	}
	return fewest, most
}

func TestEveryRowIsCoherent(t *testing.T) {
	for _, cmd := range rows() {
		t.Run(cmd.fullName, func(t *testing.T) {
			if found, _ := allCommands.resolve(bytes.Split(bytes.ToUpper([]byte(cmd.fullName)), []byte("|"))); found != cmd {
				t.Error("its name does not lead to it")
			}
			if !strings.HasSuffix(cmd.summary, ".") {
				t.Errorf("summary %q is not a sentence", cmd.summary)
			}
			if cmd.run == nil && (cmd.subcommands == nil || cmd.accepts(1)) {
				t.Error("it can be called, and has no handler")
			}
			if cmd.flags&write != 0 && cmd.flags&readOnly != 0 {
				t.Error("it is both a write and read-only")
			}
			if cmd.subcommands == nil {
				checkSyntax(t, cmd)
			}
		})
	}
}

func checkSyntax(t *testing.T, cmd *command) {
	words := syntaxWords(strings.Fields(syntaxSpacer.Replace(cmd.syntax)))
	arguments, count := words.sequence(), func(s string) int { return strings.Count(cmd.syntax, s) }
	if len(words) > 0 || count("[") != count("]") || count("(") != count(")") {
		t.Fatalf("syntax %q does not parse", cmd.syntax)
	}

	named := len(cmd.words())
	fewest, most := extent(arguments...)
	if !cmd.accepts(named+int(fewest)) || most > fewest && cmd.arity > 0 {
		t.Errorf("arity %d refuses what %q allows", cmd.arity, cmd.syntax)
	}
	if required := max(cmd.arity, -cmd.arity); max(cmd.keys.first, cmd.keys.last) >= required {
		t.Errorf("keys %+v can lie past the last argument", cmd.keys)
	}
}

// Each command gets its own keywords and awkward numbers, in any order.
func TestEveryRequestGetsOneWellFormedReply(t *testing.T) {
	settings := config.Default()
	settings.MaxBulkLen, settings.FilterSizeLimit = 1<<20, 1<<20
	engine := NewEngine(settings, expiry.NewManualClock(time.Unix(1_700_000_000, 0)))
	defer engine.Close()
	c := engine.Connect(Peer{Wake: func() {}, Backlog: func() (int, int) { return 0, 0 }})
	defer c.Close()
	c.StopWaiting()

	operands := []string{
		"k", "k", "other", "", "0", "1", "1", "2", "-1", "100", "0.01", "nan", "i64", "u8", "#1", "*",
		"4294967296", "9223372036854775807", "-9223372036854775808",
	}
	all, random := rows(), rand.New(rand.NewPCG(1, 0))
	for range 200 * len(all) {
		cmd := all[random.IntN(len(all))]
		keywords := strings.FieldsFunc(cmd.syntax, func(r rune) bool { return r < 'A' || r > 'Z' })
		args := cmd.words()
		for !cmd.accepts(len(args)) || cmd.arity < 0 && random.IntN(3) > 0 {
			choices := operands
			if len(keywords) > 0 && random.IntN(3) == 0 {
				choices = keywords
			}
			args = append(args, []byte(choices[random.IntN(len(choices))]))
		}
		in := redcon.AppendArray(nil, len(args))
		for _, arg := range args {
			in = redcon.AppendBulk(in, arg)
		}

		var batch Batch
		c.ReadAhead(&batch, in)
		consumed, out, _ := c.Serve(&batch, in, nil)
		if size, _ := redcon.ReadNextRESP(out); consumed != len(in) || size == 0 || size != len(out) {
			t.Fatalf("%q: consumed %d of %d bytes, and replied %.200q", args, consumed, len(in), out)
		}
	}
}
