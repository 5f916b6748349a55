//go:build interop

package interop

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"github.com/corral-cache/corral/lease/fetch"
	"github.com/corral-cache/corral/tests/internal/fixture"
	"github.com/corral-cache/corral/tests/internal/harness"
	"github.com/corral-cache/corral/tests/internal/wire"
)

const (
	// instances is how many copies of the service run, each with its own client,
	// so that only the cache can keep them from repeating a query.
	instances = 40
	notFound  = "404 page not found\n"
)

// A strategy is a way to deploy the service, with what it should cost.
type strategy struct {
	name     string
	settings harness.Settings
	leases   bool

	stampedeQueries, missingRowQueries int
	afterRacingUpdate                  string
}

func TestPostgresOrigin(t *testing.T) {
	db := startPostgres(t, instances+5)
	if _, err := db.Exec(t.Context(), `CREATE EXTENSION pg_stat_statements; CREATE TABLE products (id text PRIMARY KEY, name text)`); err != nil {
		t.Fatal(err)
	}
	for _, s := range []strategy{
		{name: "cache-aside", stampedeQueries: instances, missingRowQueries: instances, afterRacingUpdate: "old"},
		// A plain SET has no token, and a plain client cannot say that a row is missing.
		{name: "protect rule", settings: harness.Settings{"protect": "product:*"}, stampedeQueries: 1, missingRowQueries: instances, afterRacingUpdate: "old"},
		{name: "Go helper", leases: true, stampedeQueries: 1, missingRowQueries: 1, afterRacingUpdate: "new"},
	} {
		t.Run(s.name, func(t *testing.T) {
			t.Run("cold key", func(t *testing.T) { testStampede(deploy(t, db, s)) })
			t.Run("missing row", func(t *testing.T) { testMissingRow(deploy(t, db, s)) })
			t.Run("racing update", func(t *testing.T) { testRacingUpdate(deploy(t, db, s)) })
		})
	}
}

func testStampede(d *deployment) {
	resume := d.stallQueries()
	var readers sync.WaitGroup
	for i := range instances {
		readers.Go(func() { d.expect(i, "GET", "1", "", "old") })
	}
	d.awaitStalled(instances)
	resume()
	readers.Wait()
	d.expectQueries(d.stampedeQueries)
}

func testMissingRow(d *deployment) {
	for i := range instances {
		d.expect(i, "GET", "2", "", notFound)
		d.cache.Advance(600 * time.Millisecond) // Past a rule's wait, for a fill that will not come.
	}
	d.expectQueries(d.missingRowQueries)
	d.expect(0, "PUT", "2", "added", "")
	d.expect(1, "GET", "2", "", "added")
}

func testRacingUpdate(d *deployment) {
	resume := d.stallQueries()
	var reader sync.WaitGroup
	reader.Go(func() { d.expect(0, "GET", "1", "", "old") })
	d.awaitStalled(1)
	d.expect(1, "PUT", "1", "new", "")
	resume()
	reader.Wait()
	d.expect(2, "GET", "1", "", d.afterRacingUpdate)
}

// A deployment is an empty cache and the service's instances, on a database
// whose only product is 1, named "old".
type deployment struct {
	strategy
	t        *testing.T
	db       *pgxpool.Pool
	cache    *harness.Server
	services []*httptest.Server
}

func deploy(t *testing.T, db *pgxpool.Pool, s strategy) *deployment {
	if _, err := db.Exec(t.Context(), `TRUNCATE products; INSERT INTO products VALUES ('1', 'old'); SELECT pg_stat_statements_reset()`); err != nil {
		t.Fatal(err)
	}
	d := &deployment{strategy: s, t: t, db: db, cache: harness.Start(t, s.settings)}
	for range instances {
		client := redis.NewClient(&redis.Options{Addr: d.cache.Addr, ReadTimeout: toolPatience})
		t.Cleanup(func() { client.Close() })
		service := products{db: db, cache: client, read: cacheAside(client)}
		if s.leases {
			cache := fetch.New(client, fetch.Options{})
			t.Cleanup(cache.Close)
			service.read = cache.Fetch
		}
		server := httptest.NewServer(service.handler())
		t.Cleanup(server.Close)
		d.services = append(d.services, server)
	}
	return d
}

// expect sends a request to one instance. Any goroutine may call it.
func (d *deployment) expect(instance int, method, id, body, want string) {
	d.t.Helper()
	service := d.services[instance]
	request, err := http.NewRequestWithContext(d.t.Context(), method, service.URL+"/products/"+id, strings.NewReader(body))
	if err != nil {
		d.t.Error(err)
		return
	}
	response, err := service.Client().Do(request)
	if err != nil {
		d.t.Error(err)
		return
	}
	defer response.Body.Close()
	if got, err := io.ReadAll(response.Body); err != nil || string(got) != want {
		d.t.Errorf("%s product %s: got %q, %v; want %q", method, id, got, err, want)
	}
}

// stallQueries holds every productQuery inside the database until resume is called.
func (d *deployment) stallQueries() (resume func()) {
	tx, err := d.db.Begin(d.t.Context())
	if err == nil {
		_, err = tx.Exec(d.t.Context(), `SELECT pg_advisory_xact_lock(1)`)
	}
	if err != nil {
		d.t.Fatal(err)
	}
	resume = sync.OnceFunc(func() { _ = tx.Rollback(d.t.Context()) }) // A failure drops the connection, and the lock with it.
	d.t.Cleanup(resume)
	return resume
}

// awaitStalled waits until n readers are held in the database or parked in the cache.
func (d *deployment) awaitStalled(n int) {
	observer := fixture.Dial(d.t, d.cache.Addr, wire.RESP2)
	fixture.Eventually(d.t, "the readers to stall", func() bool {
		querying := d.count(`SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted`)
		return observer.Info("blocked_clients") == strconv.Itoa(n-querying)
	})
}

// expectQueries asks PostgreSQL itself how often it has run productQuery.
func (d *deployment) expectQueries(want int) {
	got := d.count(`SELECT coalesce(sum(calls), 0) FROM pg_stat_statements WHERE query LIKE 'SELECT name FROM products%'`)
	d.t.Logf("%d requests, %d queries", instances, got)
	if got != want {
		d.t.Errorf("want %d queries", want)
	}
}

func (d *deployment) count(query string) (n int) {
	if err := d.db.QueryRow(d.t.Context(), query).Scan(&n); err != nil {
		d.t.Fatal(err)
	}
	return n
}
