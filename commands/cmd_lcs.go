package commands

import (
	"slices"

	"github.com/corral-cache/corral/commands/lcs"
	"github.com/corral-cache/corral/store"
)

var lcsFamily = family{group: "string", category: "string", commands: []*command{{
	name: "lcs", syntax: "key1 key2 [LEN] [IDX] [MINMATCHLEN length] [WITHMATCHLEN]",
	summary: "Finds the longest common subsequence of two strings.",
	arity:   -3, flags: readOnly, keys: twoKeys, run: longestCommonSubsequence,
}}}

func longestCommonSubsequence(c *Client) error {
	a, errA := c.tx.Get(&c.keys[0]).As(store.String)
	b, errB := c.tx.Get(&c.keys[1]).As(store.String)
	if errA != nil || errB != nil {
		return replyError("ERR The specified keys must contain string values")
	}
	var wantLength, wantRuns, withLengths bool
	var minRun int64
	opts := c.options(3)
	for opts.next() {
		switch string(opts.word()) {
		case "len":
			wantLength = true
		case "idx":
			wantRuns = true
		case "withmatchlen":
			withLengths = true
		case "minmatchlen":
			minRun = opts.int()
		default:
			opts.fail(errSyntax)
		}
	}
	switch {
	case opts.err != nil:
		return opts.err
	case wantLength && wantRuns:
		return replyError("ERR If you want both the length and indexes, please just use IDX.")
	case len(a)+1 > c.settings.MaxBulkLen/4/(len(b)+1):
		// Redis needs four bytes a cell. The same limit bounds the time here.
		return replyError("ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len")
	}

	runs, length := lcs.Find(a, b)
	switch {
	case wantLength:
		c.reply.Int(int64(length))
	case wantRuns:
		c.reply.Map(2)
		c.reply.String("matches")
		c.replyRuns(slices.DeleteFunc(runs, func(r lcs.Run) bool { return int64(r.Length) < minRun }), withLengths)
		c.reply.String("len")
		c.reply.Int(int64(length))
	default:
		common := make([]byte, 0, length)
		for _, r := range slices.Backward(runs) {
			common = append(common, a[r.A:r.A+r.Length]...)
		}
		c.reply.Bulk(common)
	}
	return nil
}

func (c *Client) replyRuns(runs []lcs.Run, withLengths bool) {
	c.reply.Array(len(runs))
	for _, r := range runs {
		if withLengths {
			c.reply.Array(3)
		} else {
			c.reply.Array(2)
		}
		for _, start := range []int{r.A, r.B} {
			c.reply.Array(2)
			c.reply.Int(int64(start))
			c.reply.Int(int64(start + r.Length - 1))
		}
		if withLengths {
			c.reply.Int(int64(r.Length))
		}
	}
}
