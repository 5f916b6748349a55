package drill

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/corral-cache/corral/lease/fetch"
)

// An origin is the database behind the cache. Its rows are numbered from 0, and
// a row's value is its number and its version.
type origin struct {
	versions []atomic.Int64
	loadTime func() time.Duration

	mu      sync.Mutex
	loading int
	loads   loadHistory
}

// A loadHistory is what an origin has been asked for.
type loadHistory struct {
	starts   []time.Time // in order
	firstEnd time.Time
	peak     int
}

func newOrigin(rows int, loadTime func() time.Duration) *origin {
	return &origin{versions: make([]atomic.Int64, rows), loadTime: loadTime}
}

// load returns the row as it was when the load began, as a query's snapshot does.
func (o *origin) load(ctx context.Context, row int) ([]byte, error) {
	o.beginLoad()
	defer o.endLoad()
	value := o.value(row)
	if err := sleep(ctx, o.loadTime()); err != nil {
		return nil, err
	}
	if value == nil {
		return nil, fetch.ErrNotFound
	}
	return value, nil
}

func (o *origin) beginLoad() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.loads.starts = append(o.loads.starts, time.Now())
	o.loading++
	o.loads.peak = max(o.loads.peak, o.loading)
}

func (o *origin) endLoad() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.loading--
	if o.loads.firstEnd.IsZero() {
		o.loads.firstEnd = time.Now()
	}
}

func (o *origin) history() loadHistory {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.loads
}

func (o *origin) has(row int) bool { return row < len(o.versions) }

// update gives a row its next version.
func (o *origin) update(row int) (version int64) { return o.versions[row].Add(1) }

// value returns nil if there is no such row.
func (o *origin) value(row int) []byte {
	if !o.has(row) {
		return nil
	}
	return fmt.Appendf(nil, "%d@%d", row, o.versions[row].Load())
}

func versionOf(row int, value []byte) (int64, error) {
	version, isRow := strings.CutPrefix(string(value), strconv.Itoa(row)+"@")
	if !isRow {
		return 0, fmt.Errorf("a read of row %d returned %q", row, value)
	}
	return strconv.ParseInt(version, 10, 64)
}
