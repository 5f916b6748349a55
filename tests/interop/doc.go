// Package interop holds the Corral binary to the behaviour of real servers, and
// runs real clients and a real database against it. Its tests need the build tag
// "interop" and the paths in REDIS_SERVER, VALKEY_SERVER, NODE_REDIS,
// REDIS_PY_PYTHON and POSTGRES; "make interop" sees to all of them.
package interop
