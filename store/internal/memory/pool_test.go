package memory

import (
	"bytes"
	"math/rand/v2"
	"sync"
	"testing"
)

// newPool returns a pool that must have every span back by the end of the test.
func newPool(t *testing.T) *Pool {
	t.Helper()
	p := new(Pool)
	t.Cleanup(func() {
		p.Close()
		if held := p.Held(); held != 0 {
			t.Errorf("the pool holds %d bytes after Close", held)
		}
	})
	return p
}

func mustGet(t *testing.T, p *Pool, size int) Span {
	t.Helper()
	span, err := p.Get(size)
	if err != nil {
		t.Fatal(err)
	}
	return span
}

func paint(b []byte, color byte) { copy(b, bytes.Repeat([]byte{color}, len(b))) }

func isPainted(b []byte, color byte) bool { return bytes.Count(b, []byte{color}) == len(b) }

func trimFully(p *Pool) {
	for done := false; !done; {
		done = p.Trim()
	}
}

func TestSpansSurviveConcurrentUseAndTrimming(t *testing.T) {
	p := newPool(t)
	var workers sync.WaitGroup
	for worker := range 4 {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(2, uint64(worker)))
			var spans [16]Span
			for step := range 400 {
				i := random.IntN(len(spans))
				color := byte(1 + worker*len(spans) + i)
				if spans[i].Bytes != nil {
					if !isPainted(spans[i].Bytes, color) {
						t.Errorf("worker %d: span %d was overwritten", worker, i)
					}
					p.Put(spans[i])
				}
				size := 1 + random.IntN(16*unitBytes)
				span, err := p.Get(size)
				if err != nil || len(span.Bytes) < size {
					t.Errorf("Get(%d) = %d bytes, %v", size, len(span.Bytes), err)
					return
				}
				spans[i] = span
				paint(span.Bytes, color)
				if step%16 == 0 {
					p.Trim()
				}
			}
			for _, span := range spans {
				p.Put(span)
			}
		})
	}
	workers.Wait()
}

func TestPoolReusesTheLowestRunThatFits(t *testing.T) {
	p := newPool(t)
	var spans []Span
	for _, units := range []int{1, 1, 2, 1, 2, 1} {
		spans = append(spans, mustGet(t, p, units*unitBytes))
	}
	held := p.Held()
	for _, i := range []int{0, 2, 4} {
		p.Put(spans[i])
	}
	for _, i := range []int{2, 4, 0} {
		if span := mustGet(t, p, len(spans[i].Bytes)); &span.Bytes[0] != &spans[i].Bytes[0] {
			t.Errorf("got the span at unit %d, want %d", span.unit, spans[i].unit)
		}
	}
	if p.Held() != held {
		t.Errorf("Held() = %d after reuse, want %d", p.Held(), held)
	}
	for _, span := range spans {
		p.Put(span)
	}
}

func TestLargeSpanGoesBackAtOnce(t *testing.T) {
	p := newPool(t)
	span := mustGet(t, p, maxSharedSpan+1)
	if want := maxSharedSpan + unitBytes; p.Held() != want {
		t.Errorf("Held() = %d, want %d", p.Held(), want)
	}
	p.Put(span)
	if p.Held() != 0 {
		t.Errorf("Held() = %d after Put", p.Held())
	}
}

func TestTrimReturnsEverythingInBoundedSteps(t *testing.T) {
	p := newPool(t)
	spans := make([]Span, 3*chunkBytes/maxSharedSpan)
	for i := range spans {
		spans[i] = mustGet(t, p, maxSharedSpan)
	}
	for _, span := range spans {
		p.Put(span)
	}
	for done := false; !done; {
		before := p.Held()
		done = p.Trim()
		if step := before - p.Held(); step > 2*trimStep {
			t.Fatalf("one call trimmed %d bytes", step)
		}
	}
	if p.Held() != 0 || len(p.chunks) != 0 {
		t.Errorf("%d bytes in %d chunks are left", p.Held(), len(p.chunks))
	}
}

func TestTrimLeavesASmallShareForReuse(t *testing.T) {
	p := newPool(t)
	defer p.Put(mustGet(t, p, trimShare*unitBytes))
	p.Put(mustGet(t, p, unitBytes))
	trimFully(p)
	if want := (trimShare + 1) * unitBytes; p.Held() != want {
		t.Errorf("Held() = %d, want %d", p.Held(), want)
	}
}

// The owner's other chores wait for Trim, so writers must not keep it going.
func TestTrimFinishesWhileSpansComeAndGo(t *testing.T) {
	p := newPool(t)
	for range 10 {
		p.Put(mustGet(t, p, maxSharedSpan))
		if p.Trim() {
			return
		}
	}
	t.Error("Trim never reported that it was done")
}
