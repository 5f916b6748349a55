package commands

import (
	"errors"
	"fmt"

	"github.com/corral-cache/corral/store"
)

// A replyError is an error as the client sees it, with its code first. Clients
// match on these texts, so they are Redis's to the letter.
type replyError string

func (e replyError) Error() string { return string(e) }

const (
	errSyntax     replyError = "ERR syntax error"
	errNotInteger replyError = "ERR value is not an integer or out of range"
	errDBRange    replyError = "ERR DB index is out of range"
	errSameObject replyError = "ERR source and destination objects are the same"
	errTooLong    replyError = "ERR string exceeds maximum allowed size (proto-max-bulk-len)"
	errReplyLimit replyError = "ERR reply exceeds maximum allowed size (client-reply-limit)"
)

func errorf(format string, args ...any) error { return replyError(fmt.Sprintf(format, args...)) }

func errArity(cmd *command) error {
	return errorf("ERR wrong number of arguments for '%s' command", cmd.fullName)
}

// maxQuoted is how much of a request an error repeats.
const maxQuoted = 128

func clip(arg []byte) []byte { return arg[:min(len(arg), maxQuoted)] }

func errUnknownCommand(args [][]byte) error {
	if len(args) == 1 {
		return errorf("ERR unknown command '%s'", clip(args[0]))
	}
	var quoted []byte
	for _, arg := range args[1:] {
		if len(quoted) >= maxQuoted {
			break
		}
		quoted = fmt.Appendf(quoted, "'%s' ", arg[:min(len(arg), maxQuoted-len(quoted))])
	}
	return errorf("ERR unknown command '%s', with args beginning with: %s", clip(args[0]), quoted)
}

// replyError writes err as a reply, or as an element of one.
func (c *Client) replyError(err error) {
	c.unpublished.Errors++
	switch {
	case errors.Is(err, store.ErrWrongType):
		c.reply.Error("WRONGTYPE Operation against a key holding the wrong kind of value")
	case errors.Is(err, store.ErrOutOfMemory):
		c.reply.Error("OOM " + err.Error())
	default:
		c.reply.Error(err.Error())
	}
}
