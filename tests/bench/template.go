package main

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/tidwall/redcon"
)

// A template is a command whose space-separated words may be placeholders.
// Each placeholder but <value> draws a key number of its own.
type template string

const (
	keyWord    = "<key>"    // a 16-byte key of the dataset
	absentWord = "<absent>" // a 16-byte key that no dataset has
	numberWord = "<number>" // the key number itself
	valueWord  = "<value>"  // a value of the dataset's size

	// Keys are spelled as redis-benchmark spells key:__rand_int__.
	keyPrefix    = "key:"
	absentPrefix = "nil:"
	keyDigits    = 12
)

func (t template) words() []string { return strings.Fields(string(t)) }

// An encoder turns a template into RESP requests.
type encoder struct {
	words   []string
	value   []byte
	scratch []byte
}

func newEncoder(t template, valueSize int) *encoder {
	return &encoder{words: t.words(), value: valueOf(valueSize)}
}

// appendRequest appends one request, calling draw for each key number it needs.
func (e *encoder) appendRequest(dst []byte, draw func() int) []byte {
	dst = redcon.AppendArray(dst, len(e.words))
	for _, word := range e.words {
		switch word {
		case keyWord:
			dst = redcon.AppendBulk(dst, e.key(keyPrefix, draw()))
		case absentWord:
			dst = redcon.AppendBulk(dst, e.key(absentPrefix, draw()))
		case numberWord:
			dst = redcon.AppendBulkString(dst, strconv.Itoa(draw()))
		case valueWord:
			dst = redcon.AppendBulk(dst, e.value)
		default:
			dst = redcon.AppendBulkString(dst, word)
		}
	}
	return dst
}

// measure returns roughly how long a request is, and how many numbers it draws.
func (e *encoder) measure() (size, draws int) {
	size = len(e.appendRequest(nil, func() int { draws++; return 0 }))
	return size, max(draws, 1)
}

// key's result is valid until the next call.
func (e *encoder) key(prefix string, number int) []byte {
	digits := strconv.Itoa(number)
	e.scratch = append(e.scratch[:0], prefix...)
	for range keyDigits - len(digits) {
		e.scratch = append(e.scratch, '0')
	}
	e.scratch = append(e.scratch, digits...)
	return e.scratch
}

func valueOf(size int) []byte { return bytes.Repeat([]byte("x"), size) }
