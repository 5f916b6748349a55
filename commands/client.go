package commands

import (
	"sync"

	"github.com/corral-cache/corral/commands/resp"
	"github.com/corral-cache/corral/lease"
	"github.com/corral-cache/corral/store"
)

// A Peer is what a client knows of its connection.
type Peer struct {
	Addr, LocalAddr string
	Unix            bool
	FD              int
	// Backlog returns the bytes of requests and replies that are queued. It may
	// be called from any goroutine.
	Backlog func() (requests, replies int)
	// Wake asks for [Client.Serve] to be called soon. It may be called from any
	// goroutine, and must not block.
	Wake func()
}

// A Client is the state of one connection. It is not safe for concurrent use.
type Client struct {
	// The command that is running.
	cmd  *command
	args [][]byte    // with the name first
	keys []store.Key // those of args that are keys, in order

	tx       store.Tx
	reply    resp.Writer
	db       int
	settings *policy // as they stood when the batch began
	engine   *Engine

	requests resp.Reader
	ahead    readAhead
	loader   lease.Reader
	wait     *wait // set while the request at the head of the input is parked
	closing  bool

	id          int64
	peer        Peer
	connected   int64
	unpublished Traffic

	mu     sync.Mutex
	public publicState // guarded by mu, except that the client itself may read it
}

// publicState is what other clients can learn about a client.
type publicState struct {
	name, libName, libVersion string

	db          int
	resp3       bool
	parked      bool
	lastActive  int64
	lastCommand *command
	traffic     Traffic
}

// Connect returns a client for a new connection.
func (e *Engine) Connect(peer Peer) *Client {
	c := &Client{engine: e, peer: peer, tx: e.store.NewTx(), loader: lease.Reader{Wake: peer.Wake}}
	c.connected, c.public.lastActive = c.tx.Now(), c.tx.Now()
	e.clients.add(c)
	return c
}

// ID returns the number that CLIENT ID reports.
func (c *Client) ID() int64 { return c.id }

// Close ends the client.
func (c *Client) Close() {
	if c.wait != nil {
		c.tx.Tick()
		c.tx.Begin(c.wait.key.Shard())
		c.endWait()
		c.tx.End()
	}
	c.engine.clients.remove(c)
}

// publish brings the public state up to date. That is once for each call of
// Serve, so that a command pays for no lock or atomic of the client's.
func (c *Client) publish() {
	c.mu.Lock()
	p := &c.public
	p.db, p.resp3, p.parked = c.db, c.reply.RESP3, c.wait != nil
	p.lastActive, p.lastCommand = c.tx.Now(), c.cmd
	p.traffic.add(c.unpublished, +1)
	c.mu.Unlock()
	c.unpublished = Traffic{}
}

// snapshot returns the public state. Any goroutine may call it.
func (c *Client) snapshot() publicState {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.public
}

// label sets one of the names in the public state.
func (c *Client) label(field *string, value []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	*field = string(value)
}
