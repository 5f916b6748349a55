package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	maxGracePercent = 1_000_000
	// maxShare bounds what a share comes to, so that it can be added to an instant.
	maxShare = 1 << 53
)

// A Share is a length of time, given outright or as a percentage of a TTL.
type Share struct {
	percent float64
	millis  int64
}

// Of returns the share for this TTL. Both are in milliseconds.
func (s Share) Of(ttl int64) int64 {
	return s.millis + int64(min(float64(ttl)*s.percent/100, maxShare))
}

func (s Share) String() string {
	if s.millis > 0 {
		return (time.Duration(s.millis) * time.Millisecond).String()
	}
	return strconv.FormatFloat(s.percent, 'f', -1, 64) + "%"
}

func parseSpread(text string) (Share, error) { return parseShare(text, 100) }

func parseShare(text string, maxPercent float64) (s Share, err error) {
	if number, isPercent := strings.CutSuffix(text, "%"); isPercent {
		s.percent, err = strconv.ParseFloat(number, 64)
	} else {
		s.millis, err = parseDuration(text, 0)
	}
	if inRange := 0 <= s.percent && s.percent <= maxPercent; err != nil || !inRange {
		return Share{}, fmt.Errorf("must be a duration such as 30s, or a share of the TTL from 0%% to %.0f%%", maxPercent)
	}
	return s, nil
}

// parseDuration returns milliseconds.
func parseDuration(text string, least time.Duration) (int64, error) {
	d, err := time.ParseDuration(strings.ToLower(text))
	if err != nil || d < least || d%time.Millisecond != 0 {
		return 0, fmt.Errorf("must be a duration such as 500ms or 10s, in whole milliseconds from %v", least)
	}
	return d.Milliseconds(), nil
}
