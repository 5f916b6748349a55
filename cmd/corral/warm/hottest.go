package warm

import (
	"context"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"
)

// MaxListed is the most keys whose reads a server counts.
const MaxListed = 16384

// MostRead returns up to n wanted keys of the client's database, the most read
// first.
func MostRead(ctx context.Context, client *redis.Client, n int, wanted func(key string) bool) ([]string, error) {
	rows, err := client.Do(ctx, "HOTKEY.LIST", MaxListed, "BYCOUNT").Slice()
	if err != nil {
		return nil, fmt.Errorf("HOTKEY.LIST: %w", err)
	}
	keys := make([]string, len(rows))
	for i, row := range rows {
		var ok bool
		if fields, _ := row.([]any); len(fields) > 0 {
			keys[i], ok = fields[0].(string)
		}
		if !ok {
			return nil, fmt.Errorf("HOTKEY.LIST: unexpected row %v", row)
		}
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return !wanted(key) })
	return keys[:min(len(keys), n)], nil
}
