package expiry_test

import (
	"testing"

	"github.com/corral-cache/corral/expiry"
)

const spreadStart = 1_700_000_000_000

// write places and counts n entries that are written evenly over a length of
// time, and returns them.
func write(s *expiry.Spreader, n, from, length, ttl, spread int64) (placed []expiry.Lifetime) {
	for i := range n {
		life := s.Place(expiry.Lifetime{Deadline: from + i*length/n + ttl, TTL: ttl, Spread: spread})
		s.Count(life, +1)
		placed = append(placed, life)
	}
	return placed
}

func TestBurstIsLevelWhereverItFallsInASecond(t *testing.T) {
	for offset := int64(0); offset < 1000; offset += 50 {
		perSecond := make(map[int64]int)
		for _, life := range write(new(expiry.Spreader), 50_000, spreadStart+offset, 400, 10_000, 5000) {
			if life.Moved < 0 || life.Moved > 5000 || life.TTL+life.Moved != 10_000 {
				t.Fatalf("placed as %+v", life)
			}
			perSecond[life.Deadline/1000]++
		}
		for second, n := range perSecond {
			if n > 10_500 {
				t.Errorf("a burst at +%d ms left %d deadlines in second %d", offset, n, second)
			}
		}
	}
}

func TestSteadyStreamIsLeftAlone(t *testing.T) {
	const rate, spread = 1000, 20_000
	s := new(expiry.Spreader)
	write(s, rate*spread/1000, spreadStart, spread, 100_000, spread) // Its start is a crowd.
	for _, life := range write(s, 60*rate, spreadStart+spread, 60_000, 100_000, spread) {
		if life.Moved != 0 {
			t.Fatalf("placed as %+v", life)
		}
	}
	burst := write(s, 10*rate, spreadStart+spread+60_000, 1, 100_000, spread)
	if burst[2*rate-1].Moved != 0 || burst[2*rate].Moved == 0 {
		t.Error("a burst on top should be spread from twice the stream's rate")
	}
}

func TestPlaceNeverEndsAnEntryAtOnce(t *testing.T) {
	for _, life := range write(new(expiry.Spreader), 50_000, spreadStart, 0, 3000, 10_000) {
		if life.Deadline <= spreadStart || !life.IsCacheEntry() {
			t.Fatalf("placed as %+v", life)
		}
	}
}

func TestStreamWithAShortTTLIsLeftAlone(t *testing.T) {
	s := new(expiry.Spreader)
	var live []expiry.Lifetime
	for now := int64(spreadStart); now < spreadStart+5000; now++ {
		if len(live) == 1000 {
			s.Count(live[0], -1)
			live = live[1:]
		}
		if live = append(live, write(s, 1, now, 0, 1000, 200)...); live[len(live)-1].Moved != 0 {
			t.Fatalf("moved after %d ms", now-spreadStart)
		}
	}
}
