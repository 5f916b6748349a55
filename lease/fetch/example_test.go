package fetch_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/corral-cache/corral/lease/fetch"
)

var db *sql.DB

func Example() {
	client := redis.NewClient(&redis.Options{Addr: "localhost:6379"})
	defer client.Close()
	cache := fetch.New(client, fetch.Options{Grace: 30 * time.Second})
	defer cache.Close()

	name, err := cache.Fetch(context.Background(), "product:42", 5*time.Minute, func(ctx context.Context) ([]byte, error) {
		var name []byte
		err := db.QueryRowContext(ctx, "SELECT name FROM products WHERE id = $1", 42).Scan(&name)
		if errors.Is(err, sql.ErrNoRows) {
			return nil, fetch.ErrNotFound
		}
		return name, err
	})
	switch {
	case errors.Is(err, fetch.ErrNotFound):
		fmt.Println("no such product")
	case err != nil:
		fmt.Println("try again later:", err)
	default:
		fmt.Printf("%s\n", name)
	}
}
