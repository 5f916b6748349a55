//go:build interop

package interop

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// keys are few, so that commands keep meeting each other's results.
var keys = []string{"a", "b", "ab", "", "k\x00\xff", strings.Repeat("long", 80)}

// grammar has a template for each command. A word in lower case stands for a
// random argument, "a|b" for either, and a trailing "?" makes a word optional.
// Commas join words that come together.
var grammar = []string{
	"SET key value",
	"SET key integer",
	"SET key value NX|XX|IFEQ,value|IFNE,value? GET? EX,seconds|PX,millis|EXAT,unix|PXAT,unixmillis|KEEPTTL?",
	"SET key value KEEPTTL|NX? EX,seconds|XX|GET?",
	"SETNX|GETSET|APPEND key value",
	"SETEX key seconds value",
	"PSETEX key millis value",
	"MSET|MSETNX key value key,value? key,value?",
	"GET|GETDEL|STRLEN|TYPE key",
	"GETEX key EX,seconds|PX,millis|EXAT,unix|PXAT,unixmillis|PERSIST?",
	"MGET|EXISTS|TOUCH key key? key?",
	"GETRANGE|SUBSTR key index index",
	"SETRANGE key offset value",
	"DELEX key IFEQ,value|IFNE,value?",
	"INCR|DECR key",
	"INCRBY|DECRBY key integer",
	"INCRBYFLOAT key float",
	"LCS key key LEN? IDX? MINMATCHLEN,index? WITHMATCHLEN?",

	"SETBIT key offset bit",
	"GETBIT key offset",
	"BITCOUNT key index,index|index,index,BIT|index,index,BYTE?",
	"BITPOS key bit index|index,index|index,index,BIT|index,index,BYTE?",
	"BITOP AND|OR|XOR key key key? key?",
	"BITOP NOT key key",
	"BITFIELD key OVERFLOW,overflow? SET,type,field,content|INCRBY,type,field,integer GET,type,field? INCRBY,type,field,integer?",
	"BITFIELD|BITFIELD_RO key GET,type,field? GET,type,field?",

	"EXPIRE key seconds NX|XX? GT|LT?",
	"PEXPIRE key millis NX|XX|GT|LT?",
	"EXPIREAT key unix NX|XX|GT|LT?",
	"PEXPIREAT key unixmillis NX|XX? GT|LT?",
	"TTL|PTTL|EXPIRETIME|PEXPIRETIME|PERSIST key",

	"DEL|UNLINK key key?",
	"RENAME|RENAMENX key key",
	"COPY key key DB,db? REPLACE?",
	"MOVE key db",
	"KEYS glob",
	"DBSIZE",
	"SELECT,db|SELECT,db|SWAPDB,db,db|SWAPDB,db,db|FLUSHDB",
}

// generator makes commands whose replies do not depend on the moment they run.
type generator struct {
	*rand.Rand
}

func (g generator) batch(size int) [][]string {
	commands := make([][]string, size)
	for i := range commands {
		commands[i] = g.command()
	}
	return commands
}

func (g generator) command() []string {
	var args []string
	for word := range strings.FieldsSeq(g.oneOf(grammar...)) {
		word, isOptional := strings.CutSuffix(word, "?")
		if isOptional && g.IntN(2) == 0 {
			continue
		}
		for part := range strings.SplitSeq(g.oneOf(strings.Split(word, "|")...), ",") {
			args = append(args, g.argument(part))
		}
	}
	// Now and then a command is cut short or has a stray word.
	switch g.IntN(50) {
	case 0:
		return args[:1+g.IntN(len(args))]
	case 1:
		return append(args, "stray")
	default:
		return args
	}
}

func (g generator) argument(kind string) string {
	switch kind {
	case "key":
		return g.oneOf(keys...)
	case "value":
		return g.value()
	case "integer":
		return g.integer()
	case "float":
		return g.oneOf(g.between(-9, 9), g.between(-999, 999)+"."+g.between(0, 999), g.between(1, 99)+"e"+g.between(-20, 20))
	case "index":
		return g.oneOf(g.between(-4, 4), g.between(-100, 100))
	case "offset":
		return g.oneOf(g.between(-1, 20), g.between(0, 300))
	case "field":
		return g.oneOf(g.between(0, 70), "#"+g.between(0, 3))
	case "content":
		// Below -2^62, Redis's own range check overflows and SAT gives the maximum.
		return g.oneOf(g.between(-300, 300), strconv.FormatInt(int64(g.Uint64())>>(1+g.IntN(63)), 10))
	case "type":
		return g.oneOf("i", "u") + g.oneOf(g.between(1, 64), "1", "8", "63", "64")
	case "overflow":
		return g.oneOf("WRAP", "SAT", "FAIL")
	case "bit":
		return g.between(0, 1)
	case "db":
		return g.oneOf("0", "0", "1", "1", "15", "16")
	case "glob":
		return g.glob()
	case "seconds":
		return g.lifetime("000")
	case "millis":
		return g.lifetime("000000")
	case "unix":
		return g.oneOf("1", "4102444800", "4102444900", "4102445000")
	case "unixmillis":
		return g.oneOf("1", "4102444800000", "4102444800001", "4102444900000")
	default:
		return kind
	}
}

func (g generator) value() string {
	if g.IntN(3) > 0 {
		return g.oneOf("", "v", "w", "0", "10", "1.5", "\xff\xff")
	}
	// Lengths spread over the store's size classes.
	value := make([]byte, g.IntN(2<<g.IntN(10)))
	for i := range value {
		value[i] = "abc\x00\xff\r\n"[g.IntN(7)]
	}
	return string(value)
}

func (g generator) integer() string {
	if g.IntN(10) == 0 {
		return g.oneOf("9223372036854775807", "-9223372036854775808", "9223372036854775808", "01")
	}
	return g.oneOf(g.between(-300, 300), strconv.FormatInt(int64(g.Uint64())>>g.IntN(64), 10))
}

// lifetime is over at once or outlasts the test. The long ones are far apart,
// so that GT and LT do not turn on the clock.
func (g generator) lifetime(zeros string) string {
	if g.IntN(8) == 0 {
		return g.between(-1, 0)
	}
	return g.between(1, 100_000_000) + zeros
}

func (g generator) glob() string {
	var glob strings.Builder
	for range g.IntN(6) {
		glob.WriteString(g.oneOf("*", "*", "?", "a", "b", "[", "]", "^", "-", `\`, "[a-k]"))
	}
	return glob.String()
}

func (g generator) oneOf(choices ...string) string {
	return choices[g.IntN(len(choices))]
}

func (g generator) between(low, high int) string {
	return strconv.Itoa(low + g.IntN(high-low+1))
}
