package resp_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/redcon"

	"github.com/corral-cache/corral/commands/resp"
)

const maxLine = 64 << 10

var limits = resp.Limits{Argument: 512 << 20, Request: 1 << 30}

// A reading is all that a Reader makes of a stream.
type reading struct {
	Requests [][]string
	Consumed int
	Err      error
}

// read gives a Reader the first bytes of stream, and then step more at a time.
func read(limits resp.Limits, stream []byte, first, step int) (got reading) {
	r := resp.Reader{Limits: limits}
	for arrived := min(first, len(stream)); ; {
		args, size, err := r.Next(stream[got.Consumed:arrived:arrived], nil)
		if size > 0 {
			got.Requests, got.Consumed = append(got.Requests, toStrings(args)), got.Consumed+size
			continue
		}
		if got.Err = err; err != nil || arrived == len(stream) {
			return got
		}
		arrived = min(arrived+step, len(stream))
	}
}

func readWhole(limits resp.Limits, stream []byte) reading {
	return read(limits, stream, len(stream), 0)
}

func toStrings(args [][]byte) (words []string) {
	for _, arg := range args {
		words = append(words, string(arg))
	}
	return words
}

func encode(args ...string) []byte {
	request := redcon.AppendArray(nil, len(args))
	for _, arg := range args {
		request = redcon.AppendBulkString(request, arg)
	}
	return request
}

var accepted = []struct {
	request string
	want    []string
}{
	{"*1\r\n$4\r\nPING\r\n", []string{"PING"}},
	{"*2\r\n$0\r\n\r\n$4\r\n\r\n\x00\xff\r\n", []string{"", "\r\n\x00\xff"}},
	{"*1\r\n$100\r\n" + strings.Repeat("x", 100) + "\r\n", []string{strings.Repeat("x", 100)}},
	{"*10\r\n" + strings.Repeat("$1\r\nx\r\n", 10), slices.Repeat([]string{"x"}, 10)},
	{"*1\r?$4\r?PING??", []string{"PING"}},
	{"*0\r\n", nil},
	{"*-1\r\n", nil},
	{"\n", nil},
	{" \t\r\n", nil},
	{"PING\n", []string{"PING"}},
	{"$4 PING\r\n", []string{"$4", "PING"}},
	{" SET\tk  v \r\n", []string{"SET", "k", "v"}},
	{`ECHO "a b\x41\xZ\n\"" ""` + "\r\n", []string{"ECHO", "a bAxZ\n\"", ""}},
	{`ECHO 'it\'s\n'` + "\r\n", []string{"ECHO", `it's\n`}},
	{`ECHO pre"fix"` + "\r\n", []string{"ECHO", "prefix"}},
}

var refused = []struct{ request, want string }{
	{"*\r\n", "invalid multibulk length"},
	{"*x\r\n", "invalid multibulk length"},
	{"*+1\r\n", "invalid multibulk length"},
	{"*01\r\n", "invalid multibulk length"},
	{"*-0\r\n", "invalid multibulk length"},
	{"*1 \r\n", "invalid multibulk length"},
	{"*2147483648\r\n", "invalid multibulk length"},
	{"*99999999999999999999\r\n", "invalid multibulk length"},
	{"*1\r\n$\r\n", "invalid bulk length"},
	{"*1\r\n$-1\r\n", "invalid bulk length"},
	{"*1\r\n$-2\r\n", "invalid bulk length"},
	{"*1\r\n$+4\r\nPING\r\n", "invalid bulk length"},
	{"*1\r\n$04\r\nPING\r\n", "invalid bulk length"},
	{"*1\r\n$536870913\r\n", "invalid bulk length"},
	{"*1\r\n$9223372036854775807\r\n", "invalid bulk length"},
	{"*1\r\n:1\r\n", "expected '$', got ':'"},
	{"*1\r\n*1\r\n$1\r\nx\r\n", "expected '$', got '*'"},
	{"*2\r\n$1\r\nx\r\nPING\r\n", "expected '$', got 'P'"},
	{"ECHO \"open\r\n", "unbalanced quotes in request"},
	{"ECHO 'open\r\n", "unbalanced quotes in request"},
	{"ECHO \"a\"b\r\n", "unbalanced quotes in request"},
	{"ECHO \"a\\\n", "unbalanced quotes in request"},
	{strings.Repeat("x", maxLine+1), "too big inline request"},
	{"*" + strings.Repeat("1", maxLine), "too big mbulk count string"},
	// Redis 8.8 has this message too, but goes on waiting for the line's end.
	{"*1\r\n$" + strings.Repeat("1", maxLine), "too big bulk count string"},
}

func TestReaderAccepts(t *testing.T) {
	for _, test := range accepted {
		want := reading{Requests: [][]string{test.want}, Consumed: len(test.request)}
		if got := readWhole(limits, []byte(test.request)); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %#v, want %#v", test.request, got, want)
		}
	}
}

func TestReaderRefusesInRedisWords(t *testing.T) {
	for _, test := range refused {
		for _, step := range []int{1, len(test.request)} {
			got, want := read(limits, []byte(test.request), step, step), "ERR Protocol error: "+test.want
			if fmt.Sprint(got.Err) != want || got.Consumed != 0 {
				t.Errorf("%.40q in pieces of %d: got %v, want %s", test.request, step, got, want)
			}
		}
	}
}

func TestCutInOneRequestDoesNotAffectTheNext(t *testing.T) {
	for _, first := range accepted {
		for _, second := range accepted {
			stream := []byte(first.request + second.request)
			want := reading{Requests: [][]string{first.want, second.want}, Consumed: len(stream)}
			for cut := range stream {
				if got := read(limits, stream, cut, len(stream)); !reflect.DeepEqual(got, want) {
					t.Fatalf("%q then %q: got %#v, want %#v", stream[:cut], stream[cut:], got, want)
				}
			}
		}
	}
}

func TestLimitsApplyBeforeTheBytesArrive(t *testing.T) {
	const tooBig = resp.ProtocolError("request exceeds client-query-buffer-limit")
	tight := resp.Limits{Argument: 1000, Request: 1500}
	for name, test := range map[string]struct {
		start string
		want  error
	}{
		"argument at the limit": {"*1\r\n$1000\r\n", nil},
		"argument over it":      {"*1\r\n$1001\r\n", resp.ProtocolError("invalid bulk length")},
		"two large arguments":   {"*2\r\n$1000\r\n" + strings.Repeat("x", 1000) + "\r\n$1000\r\n", tooBig},
		"many empty arguments":  {"*1000\r\n" + strings.Repeat("$0\r\n\r\n", 30), tooBig},
	} {
		if got := readWhole(tight, []byte(test.start)); !errors.Is(got.Err, test.want) {
			t.Errorf("%s: got %v, want %v", name, got.Err, test.want)
		}
	}
}

// Bytes that arrived long ago are replaced by ones that would end the request
// or spoil it, so a Reader that looks at them again gives itself away.
func TestTrickledRequestIsNotReadAgainUntilWhole(t *testing.T) {
	const recent = 16
	for name, test := range map[string]struct {
		request []byte
		poison  byte
	}{
		"array":  {encode(slices.Repeat([]string{"word"}, 5000)...), '\r'},
		"inline": {[]byte(strings.Repeat("word ", 5000) + "\n"), '\n'},
	} {
		r, in := resp.Reader{Limits: limits}, bytes.Clone(test.request)
		for arrived := 1; arrived < len(in); arrived++ {
			if arrived > recent {
				in[arrived-recent] = test.poison
			}
			if _, size, err := r.Next(in[:arrived], nil); size != 0 || err != nil {
				t.Fatalf("%s: went back after %d bytes: size %d, error %v", name, arrived, size, err)
			}
		}
		if args, size, err := r.Next(test.request, nil); len(args) != 5000 || size != len(in) {
			t.Errorf("%s: got %d arguments in %d bytes, error %v", name, len(args), size, err)
		}
	}
}

func TestReaderAllocatesNothing(t *testing.T) {
	for name, in := range map[string][]byte{
		"array":            encode("SET", "key", strings.Repeat("x", 1000)),
		"inline":           []byte("SET key value\r\n"),
		"announced count":  fmt.Appendf(nil, "*%d\r\n$1\r\nx\r\n", math.MaxInt32),
		"announced length": fmt.Appendf(nil, "*1\r\n$%d\r\nx", limits.Argument),
	} {
		args := make([][]byte, 0, 3)
		allocations := testing.AllocsPerRun(10, func() {
			r := resp.Reader{Limits: limits}
			if _, _, err := r.Next(in, args); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", name, allocations)
		}
	}
}

func TestResetForgetsTheIncompleteRequest(t *testing.T) {
	r := resp.Reader{Limits: limits}
	if _, size, err := r.Next([]byte("*3\r\n$3\r\nSET\r\n$12345"), nil); size != 0 || err != nil {
		t.Fatalf("got size %d and error %v for half a request", size, err)
	}
	r.Reset()
	args, _, err := r.Next(encode("PING"), [][]byte{[]byte("earlier")})
	if got := toStrings(args); !slices.Equal(got, []string{"earlier", "PING"}) {
		t.Errorf("got %q, error %v", got, err)
	}
}

func FuzzReader(f *testing.F) {
	for _, test := range accepted {
		f.Add([]byte(test.request+"\n"+test.request), uint8(2), uint8(200))
	}
	for _, test := range refused {
		f.Add([]byte(test.request[:min(len(test.request), 100)]), uint8(0), uint8(0))
	}
	f.Fuzz(func(t *testing.T, stream []byte, first, step uint8) {
		original := bytes.Clone(stream)
		for _, limits := range []resp.Limits{limits, {Argument: 20, Request: 200}} {
			whole, pieces := readWhole(limits, stream), read(limits, stream, int(first), int(step)+1)
			if !reflect.DeepEqual(whole, pieces) {
				t.Fatalf("whole: %#v\nin pieces: %#v", whole, pieces)
			}
		}
		if !bytes.Equal(stream, original) {
			t.Fatalf("the input became %q", stream)
		}

		// redcon panics on some malformed requests, so it only gets well-formed ones.
		request := encode(strings.Split(string(stream), "\n")...)
		complete, args, _, _, err := redcon.ReadNextCommand(request, nil)
		if !complete || err != nil {
			t.Fatalf("redcon refuses %q: %v", request, err)
		}
		want := reading{Requests: [][]string{toStrings(args)}, Consumed: len(request)}
		if got := read(limits, request, int(first), int(step)+1); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %#v, redcon has %#v", got, want)
		}
	})
}

func BenchmarkReader(b *testing.B) {
	const key = "key:000000123456"
	for _, test := range []struct {
		name    string
		request []byte
	}{
		{"GET", encode("GET", key)},
		{"SET-64B", encode("SET", key, strings.Repeat("x", 64))},
		{"SET-1KB", encode("SET", key, strings.Repeat("x", 1024))},
		{"MGET-100", encode(append([]string{"MGET"}, slices.Repeat([]string{key}, 100)...)...)},
		{"inline", []byte("GET " + key + "\r\n")},
	} {
		args := make([][]byte, 0, 128)
		b.Run(test.name+"/corral", func(b *testing.B) {
			r := resp.Reader{Limits: limits}
			for b.Loop() {
				if _, size, err := r.Next(test.request, args); size == 0 {
					b.Fatal("not read:", err)
				}
			}
		})
		b.Run(test.name+"/redcon", func(b *testing.B) {
			for b.Loop() {
				if complete, _, _, _, err := redcon.ReadNextCommand(test.request, args); !complete {
					b.Fatal("not read:", err)
				}
			}
		})
	}
}
