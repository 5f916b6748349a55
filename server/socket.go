package server

// A socket is a connection that never blocks. When it can do more than it last
// did, it has its conn scheduled.
type socket interface {
	// readable reports whether read is worth calling.
	readable() bool
	// read returns 0 and no error if nothing has arrived.
	read(p []byte) (n int, err error)
	// write may take less than p. The next call must go on from there.
	write(p []byte) (n int, err error)
	closeWrite()
	close()
	// fd returns the file descriptor, or -1.
	fd() int
}
