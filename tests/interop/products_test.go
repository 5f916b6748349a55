//go:build interop

package interop

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"github.com/corral-cache/corral/lease/fetch"
)

const productTTL = time.Minute

// productQuery first takes a shared lock. A test that holds the lock makes the
// query as slow as it likes, and the query still sees the rows as they were
// when it began.
const productQuery = `SELECT name FROM products WHERE id = $1 AND (SELECT pg_advisory_xact_lock_shared(1)) IS NOT NULL`

// A readThrough is a way to cache a load. [fetch.Cache.Fetch] is one.
type readThrough func(ctx context.Context, key string, ttl time.Duration, load fetch.Loader) ([]byte, error)

// cacheAside is the GET, load and SET that most applications have.
func cacheAside(client *redis.Client) readThrough {
	return func(ctx context.Context, key string, ttl time.Duration, load fetch.Loader) ([]byte, error) {
		value, err := client.Get(ctx, key).Bytes()
		if !errors.Is(err, redis.Nil) {
			return value, err
		}
		if value, err = load(ctx); err != nil {
			return nil, err
		}
		return value, client.Set(ctx, key, value, ttl).Err()
	}
}

// products is a web service that keeps the names of products.
type products struct {
	db    *pgxpool.Pool
	cache *redis.Client
	read  readThrough
}

func (p products) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /products/{id}", p.get)
	mux.HandleFunc("PUT /products/{id}", p.put)
	return mux
}

func (p products) get(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	name, err := p.read(r.Context(), "product:"+id, productTTL, func(ctx context.Context) (name []byte, err error) {
		if err = p.db.QueryRow(ctx, productQuery, id).Scan(&name); errors.Is(err, pgx.ErrNoRows) {
			err = fetch.ErrNotFound
		}
		return name, err
	})
	switch {
	case errors.Is(err, fetch.ErrNotFound):
		http.NotFound(w, r)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		_, _ = w.Write(name) // There is nobody left to tell of a failure.
	}
}

func (p products) put(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	name, err := io.ReadAll(r.Body)
	if err == nil {
		_, err = p.db.Exec(r.Context(), `INSERT INTO products VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET name = $2`, id, string(name))
	}
	if err == nil {
		err = p.cache.Del(r.Context(), "product:"+id).Err()
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
