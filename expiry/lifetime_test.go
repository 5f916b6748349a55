package expiry_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/corral-cache/corral/expiry"
)

func TestLifetimeAtItsBoundaries(t *testing.T) {
	ordinary := expiry.Lifetime{Deadline: 100}
	graced := expiry.Lifetime{Deadline: 100, TTL: 50, Grace: 10}
	for _, test := range []struct {
		name  string
		life  expiry.Lifetime
		now   int64
		phase expiry.Phase
		left  int64
	}{
		{"no deadline", expiry.Lifetime{}, expiry.Never, expiry.Fresh, -1},
		{"before the deadline", ordinary, 99, expiry.Fresh, 1},
		{"at the deadline", ordinary, 100, expiry.Fresh, 0},
		{"after the deadline", ordinary, 101, expiry.Gone, 0},
		{"time left excludes the grace", graced, 60, expiry.Fresh, 40},
		{"start of the grace", graced, 101, expiry.Stale, 0},
		{"end of the grace", graced, 110, expiry.Stale, 0},
		{"after the grace", graced, 111, expiry.Gone, 0},
	} {
		if phase, left := test.life.Phase(test.now), test.life.Left(test.now); phase != test.phase || left != test.left {
			t.Errorf("%s: got phase %d with %d left, want %d with %d", test.name, phase, left, test.phase, test.left)
		}
	}
}

// The sweeper goes by GoneAt and commands go by Phase.
func TestGoneAtIsTheFirstInstantOfGone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		life := expiry.Lifetime{
			Deadline: rapid.Int64Min(0).Draw(t, "deadline"),
			Grace:    rapid.Int64Min(0).Draw(t, "grace"),
			TTL:      1,
		}
		at := life.GoneAt()
		if at < life.Deadline || life.Phase(at-1) == expiry.Gone || at != expiry.Never && life.Phase(at) != expiry.Gone {
			t.Fatalf("GoneAt() = %d", at)
		}
	})
}

func TestAfterSaturates(t *testing.T) {
	for _, test := range []struct{ instant, length, want int64 }{
		{5, 7, 12},
		{expiry.Never - 2, 1, expiry.Never - 1},
		{expiry.Never - 2, 3, expiry.Never},
		{expiry.Never, expiry.Never, expiry.Never},
	} {
		if got := expiry.After(test.instant, test.length); got != test.want {
			t.Errorf("After(%d, %d) = %d, want %d", test.instant, test.length, got, test.want)
		}
	}
}
