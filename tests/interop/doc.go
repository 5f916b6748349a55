// Package interop holds the Corral binary to the behaviour of real servers, and
// runs real clients against it. Its tests need the build tag "interop" and the
// paths of the peers in REDIS_SERVER and VALKEY_SERVER; "make interop" sees to
// all three.
package interop
