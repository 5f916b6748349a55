package fetch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"
)

// The statuses of LEASE.GET.
const (
	statusHit    = "hit"
	statusStale  = "stale"
	statusMiss   = "miss"
	statusWait   = "wait"
	statusAbsent = "absent"
	statusFail   = "fail"
	statusPass   = "pass"
)

// minPoll keeps thousands of cold keys that cannot be parked from flooding the
// server.
const minPoll = 50 * time.Millisecond

var errReply = errors.New("fetch: unexpected reply")

// An answer is a reply to LEASE.GET.
type answer struct {
	status, value, token string
	remaining            time.Duration
}

// ask sends LEASE.GET with any further options.
func (c *Cache) ask(ctx context.Context, key string, options ...any) (answer, error) {
	// When a reply is lost, go-redis sends the command again. Without the ID, the
	// second would wait for the lease that the first was granted.
	args := append([]any{"LEASE.GET", key, "LEASE", millis(c.opts.Lease), "ID", rand.Text()}, options...)
	reply, err := c.client.Do(ctx, args...).Result()
	if err != nil {
		return answer{}, fmt.Errorf("fetch: LEASE.GET: %w", err)
	}
	fields, _ := reply.([]any)
	if len(fields) != 4 {
		return answer{}, fmt.Errorf("%w: %v", errReply, reply)
	}
	var a answer
	a.status, _ = fields[0].(string)
	a.value, _ = fields[1].(string)
	a.token, _ = fields[2].(string)
	ms, _ := fields[3].(int64)
	a.remaining = time.Duration(ms) * time.Millisecond
	return a, nil
}

// await follows an answer of "wait". It parks a request on the server if a
// connection can be spared in time, and otherwise only lets the time pass. Were
// all connections parked, none would be left for the fill that they wait for.
func (c *Cache) await(ctx context.Context, key string, retry time.Duration) (answer, error) {
	parking := c.parking
	if c.opts.Wait <= 0 {
		parking = nil
	}
	select {
	case parking <- struct{}{}:
		defer func() { <-c.parking }()
	case <-time.After(max(retry, minPoll)):
		return answer{status: statusWait}, nil
	}
	// The server does not park the connection that was granted the lease, and
	// the pool may pick that one again and again.
	paced := time.After(minPoll)
	a, err := c.ask(ctx, key, "WAIT", millis(c.opts.Wait))
	if a.status == statusWait {
		<-paced
	}
	return a, err
}

// millis rounds up, so that no positive duration becomes zero.
func millis(d time.Duration) int64 {
	ms := d.Milliseconds()
	if d%time.Millisecond > 0 {
		ms++
	}
	return ms
}
