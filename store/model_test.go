package store

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/corral-cache/corral/expiry"
	"github.com/corral-cache/corral/store/internal/entry"
	"github.com/corral-cache/corral/store/internal/memory"
)

// A model applies each operation to a store and to maps, and compares them.
type model struct {
	*fixture
	random *rand.Rand
	dbs    [testDatabases]map[string]row
}

// The zero row is a key that does not exist.
type row struct {
	kind  Type
	value []byte
	life  expiry.Lifetime
}

// row returns what the key should hold, having dropped a row older than oldest.
func (m *model) row(key *Key, oldest expiry.Phase) row {
	db, name := m.dbs[key.DB], string(key.Name)
	if db[name].life.Phase(m.now()) < oldest {
		delete(db, name)
	}
	return db[name]
}

func (m *model) setRow(key *Key, r row) { m.dbs[key.DB][string(key.Name)] = r }

func (m *model) compare(key *Key, got Entry, oldest expiry.Phase) {
	want := m.row(key, oldest)
	value, _ := got.As(want.kind)
	if got.Type() != want.kind || (value != nil) != got.Exists() || !bytes.Equal(value, want.value) || got.Lifetime() != want.life {
		m.t.Fatalf("key %q holds type %d, %d bytes, %+v; want type %d, %d bytes, %+v",
			key.Name, got.Type(), len(value), got.Lifetime(), want.kind, len(want.value), want.life)
	}
}

func (m *model) anyKey() *Key {
	name := strconv.Itoa(m.random.IntN(60))
	switch name {
	case "0":
		name = ""
	case "1":
		name = strings.Repeat("long", 100)
	}
	return m.key(m.random.IntN(testDatabases), name)
}

// anySize favors sizes at which an entry widens within its size class.
func (m *model) anySize() int {
	switch n := m.random.IntN(100); {
	case n == 0:
		return m.random.IntN(100_000)
	case n < 50:
		return 250 + m.random.IntN(12)
	default:
		return m.random.IntN(20)
	}
}

func (m *model) anyLifetime() expiry.Lifetime {
	return []expiry.Lifetime{
		{},
		m.ttl(m.random.Int64N(300) - 20),
		m.graced(1+m.random.Int64N(100), m.random.Int64N(200)),
	}[m.random.IntN(3)]
}

func (m *model) put(tx *Tx, key *Key) {
	r := row{[]Type{String, String, BloomFilter}[m.random.IntN(3)], make([]byte, m.anySize()), m.anyLifetime()}
	for i := range min(len(r.value), 300) {
		r.value[len(r.value)-1-i] = byte(m.random.Uint32())
	}
	m.must(tx.Put(key, r.kind, r.value, r.life))
	m.setRow(key, r)
}

func (m *model) edit(tx *Tx, key *Key) {
	old, size := m.row(key, expiry.Fresh), m.anySize()
	value, err := tx.Edit(key, String, size)
	if old.kind == BloomFilter {
		if !errors.Is(err, ErrWrongType) {
			m.t.Fatalf("editing another type gave %v", err)
		}
		return
	}
	m.must(err)
	want := make([]byte, size)
	copy(want, old.value)
	if size > 0 {
		value[size-1]++
		want[size-1]++
	}
	m.setRow(key, row{String, want, expiry.Lifetime{Deadline: old.life.Deadline}})
}

func (m *model) setDeadline(tx *Tx, key *Key) {
	life := expiry.Lifetime{Deadline: m.anyLifetime().Deadline}
	m.must(tx.SetDeadline(key, life.Deadline))
	if r := m.row(key, expiry.Fresh); r.kind != None {
		m.setRow(key, row{r.kind, r.value, life})
	}
}

func (m *model) copyTo(tx *Tx, key *Key) {
	from := m.anyKey()
	if source := tx.Get(from); source.Exists() {
		m.must(tx.Copy(key, source))
		m.setRow(key, m.row(from, expiry.Stale))
	}
}

func (m *model) delete(tx *Tx, key *Key) {
	if got, want := tx.Delete(key), m.row(key, expiry.Stale).kind != None; got != want {
		m.t.Fatalf("Delete(%q) = %t, want %t", key.Name, got, want)
	}
	delete(m.dbs[key.DB], string(key.Name))
}

func (m *model) scan(tx *Tx, db int) {
	seen := make(map[string]int)
	for cursor, more := uint64(0), true; more; more = cursor != 0 {
		cursor = tx.Scan(db, cursor, 5, func(name []byte, e Entry) {
			seen[string(name)]++
			m.compare(m.key(db, string(name)), e, expiry.Stale)
		})
	}
	for name := range m.dbs[db] {
		if m.row(m.key(db, name), expiry.Stale).kind != None && seen[name] != 1 {
			m.t.Fatalf("Scan visited %q %d times", name, seen[name])
		}
	}
	if name := tx.RandomKey(db); (name != nil) != (len(seen) > 0) || name != nil && seen[string(name)] == 0 {
		m.t.Fatalf("RandomKey() = %q, with %d keys", name, len(seen))
	}
}

func (m *model) step(tx *Tx) {
	key := m.anyKey()
	switch n := m.random.IntN(1000); {
	case n < 300:
		m.put(tx, key)
	case n < 550:
		m.edit(tx, key)
	case n < 700:
		m.setDeadline(tx, key)
	case n < 780:
		m.copyTo(tx, key)
	case n < 840:
		m.delete(tx, key)
	case n < 880:
		m.compare(key, tx.Open(key), expiry.Fresh)
	case n < 882:
		tx.Flush(key.DB)
		clear(m.dbs[key.DB])
	case n < 890:
		other := m.random.IntN(testDatabases)
		tx.Swap(key.DB, other)
		m.dbs[key.DB], m.dbs[other] = m.dbs[other], m.dbs[key.DB]
	case n < 895:
		m.scan(tx, key.DB)
	}
	m.compare(key, tx.Get(key), expiry.Stale)
}

// checkStats holds once nothing is left to sweep or free.
func (m *model) checkStats() {
	var got, want [testDatabases]DatabaseStats
	entryBytes := 0
	for db, rows := range m.dbs {
		d := &want[db]
		for name := range rows {
			if r := m.row(m.key(db, name), expiry.Stale); r.kind != None {
				entryBytes += memory.BlockSize(entry.Size(len(name), len(r.value), r.life))
				d.DB, d.Keys = db, d.Keys+1
				if r.life.Deadline != 0 {
					d.Timed, d.MeanTTL = d.Timed+1, d.MeanTTL+r.life.Deadline-m.now()
				}
			}
		}
		d.MeanTTL = max(d.MeanTTL, 0) / max(d.Timed, 1)
	}
	stats := m.stats()
	for _, d := range stats.Databases {
		got[d.DB] = d
	}
	if got != want || stats.EntryBytes != int64(entryBytes) {
		m.t.Fatalf("got %+v in %d bytes, want %+v in %d", got, stats.EntryBytes, want, entryBytes)
	}
}

func TestStoreMatchesMaps(t *testing.T) {
	for _, shards := range []int{1, 7, MaxShards} {
		t.Run(strconv.Itoa(shards)+" shards", func(t *testing.T) {
			m := &model{fixture: newFixture(t, shards), random: rand.New(rand.NewPCG(1, 1))}
			for db := range m.dbs {
				m.dbs[db] = make(map[string]row)
			}
			for range 100 {
				m.do(func(tx *Tx) {
					for range 80 {
						m.step(tx)
					}
				})
				m.pass(m.random.Int64N(40))
				if m.random.IntN(3) == 0 {
					m.maintain(1)
					m.checkStats()
				}
			}
		})
	}
}
