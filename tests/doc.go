// Package tests drives Corral from outside, as a client does, and needs nothing
// but Go. Tests that need Redis or Valkey are in ./interop.
//
// The scripts in testdata are sorted by where their replies come from:
//
//	redis       recorded from Redis
//	valkey      recorded from Valkey, for commands that Redis lacks
//	redisbloom  captured from the RedisBloom module
//	corral      written from the design, for Corral's own behaviour
//
// Package [github.com/corral-cache/corral/tests/internal/script] describes
// their format.
package tests
