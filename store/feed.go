package store

// A ChangeKind says what happened to a key or a database.
type ChangeKind uint8

// The kinds of change.
const (
	// attempted is a write that changed nothing. Only the leases hear of it.
	attempted ChangeKind = iota

	Stored    // The key was given a whole new value.
	Edited    // The key's value is being changed in place.
	Deleted   // A command removed the key.
	Shortened // The key's deadline now comes sooner.
	Prolonged // The key's deadline now comes no sooner, or never.
	Expired   // The key's time ran out.
	Flushed   // The database was emptied.
	Swapped   // The database changed places with another.
)

// A Change is one event in the feed.
type Change struct {
	Kind ChangeKind
	DB   int
	// Name is nil for a whole database, and valid only during the call.
	Name []byte
	Hash uint64 // as [Key.Hash] has it
}

// A Listener hears of every change, with the key's shard locked or, for a whole
// database, every shard. It must not block or use the store.
type Listener func(Change)

// Listen adds a listener to the feed.
func (s *Store) Listen(listener Listener) {
	tx := s.NewTx()
	tx.Begin(s.AllShards())
	defer tx.End()
	s.listeners = append(s.listeners, listener)
}

// changed is the one way out for a change to a key.
func (tx *Tx) changed(sh *shard, kind ChangeKind, key *Key) {
	switch {
	case sh.leases.Empty():
	case kind == Stored || kind == Edited:
		sh.leases.Stored(key.forLeases(), tx.now)
	case kind == attempted || kind == Deleted || kind == Shortened:
		sh.leases.Void(key.forLeases(), tx.now)
	}
	if kind != attempted {
		tx.store.publish(Change{kind, key.DB, key.Name, key.hash})
	}
}

// changedDB is the one way out for a change to a whole database.
func (tx *Tx) changedDB(kind ChangeKind, db int) {
	shards := tx.allShards()
	for i := range shards {
		shards[i].leases.VoidDB(db, tx.now)
	}
	tx.store.publish(Change{Kind: kind, DB: db})
}

func (s *Store) publish(change Change) {
	for _, listener := range s.listeners {
		listener(change)
	}
}
