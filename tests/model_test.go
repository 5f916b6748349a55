package tests

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// keyspace is the sequential model that concurrent histories are checked
// against: a few keys, each holding a positive integer or, at zero, absent.
type keyspace [4]int

// operation is a command and what it does to the model. The reply that apply
// returns is in script notation.
type operation struct {
	args  []string
	apply func(*keyspace) (reply string)
}

func newOperation(apply func(*keyspace) string, format string, args ...any) operation {
	return operation{strings.Fields(fmt.Sprintf(format, args...)), apply}
}

func randomOperation(random *rand.Rand) operation {
	keys := random.Perm(len(keyspace{}))
	a, b, c := keys[0], keys[1], keys[2]
	// Values are few, so that comparisons often succeed.
	value, other := 1+random.IntN(5), 1+random.IntN(5)

	operations := []operation{
		newOperation(func(s *keyspace) string { return s.get(a) },
			"GET k%d", a),
		newOperation(func(s *keyspace) string { return fmt.Sprintf("[%s %s %s]", s.get(a), s.get(b), s.get(c)) },
			"MGET k%d k%d k%d", a, b, c),
		newOperation(func(s *keyspace) string { return s.count(a, b, c) },
			"EXISTS k%d k%d k%d", a, b, c),
		newOperation(func(s *keyspace) string { return s.setIf(true, value, a) },
			"SET k%d %d", a, value),
		newOperation(func(s *keyspace) string { return s.setIf(s[a] == 0, value, a) },
			"SET k%d %d NX", a, value),
		newOperation(func(s *keyspace) string { return s.setIf(s[a] == other, value, a) },
			"SET k%d %d IFEQ %d", a, value, other),
		newOperation(func(s *keyspace) string { return s.setIf(true, value, a, b, c) },
			"MSET k%[2]d %[1]d k%[3]d %[1]d k%[4]d %[1]d", value, a, b, c),
		newOperation(func(s *keyspace) string { return s.writeIf(s[a] == 0 && s[b] == 0, value, a, b) },
			"MSETNX k%[2]d %[1]d k%[3]d %[1]d", value, a, b),
		newOperation(func(s *keyspace) string { return s.writeIf(s[a] == value, 0, a) },
			"DELEX k%d IFEQ %d", a, value),
		newOperation(func(s *keyspace) string { return s.writeIf(s[a] != 0, s[a], b) },
			"COPY k%d k%d REPLACE", a, b),
		newOperation(func(s *keyspace) string { return s.incr(a) },
			"INCR k%d", a),
		newOperation(func(s *keyspace) string { return s.del(a, b) },
			"DEL k%d k%d", a, b),
		newOperation(func(s *keyspace) string { return s.rename(a, b) },
			"RENAME k%d k%d", a, b),
	}
	return operations[random.IntN(len(operations))]
}

func (s *keyspace) get(key int) string {
	if s[key] == 0 {
		return "nil"
	}
	return fmt.Sprintf(`"%d"`, s[key])
}

func (s *keyspace) count(keys ...int) string {
	present := 0
	for _, key := range keys {
		present += min(s[key], 1)
	}
	return strconv.Itoa(present)
}

func (s *keyspace) write(value int, keys ...int) {
	for _, key := range keys {
		s[key] = value
	}
}

// setIf is a conditional write that answers as SET does.
func (s *keyspace) setIf(condition bool, value int, keys ...int) string {
	if !condition {
		return "nil"
	}
	s.write(value, keys...)
	return "+OK"
}

// writeIf is a conditional write that answers 1 or 0.
func (s *keyspace) writeIf(condition bool, value int, keys ...int) string {
	if !condition {
		return "0"
	}
	s.write(value, keys...)
	return "1"
}

func (s *keyspace) incr(key int) string {
	s[key]++
	return strconv.Itoa(s[key])
}

func (s *keyspace) del(keys ...int) string {
	deleted := s.count(keys...)
	s.write(0, keys...)
	return deleted
}

func (s *keyspace) rename(from, to int) string {
	if s[from] == 0 {
		return "-ERR no such key"
	}
	s[to], s[from] = s[from], 0
	return "+OK"
}
