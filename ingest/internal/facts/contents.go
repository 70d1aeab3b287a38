package facts

import (
	"bytes"
	"errors"
	"sync"

	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/gitrepo"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/scan"
	"rocaudit/store"
)

// maxHeld is the most marks or entries of one kind that are kept in memory.
const maxHeld = 16 << 20

// Contents answers from the database, and stores what it has to read from git, so that conclusions
// can be drawn again without the repositories. It is safe for concurrent use.
type Contents struct {
	tx      *store.Tx
	readers sync.Pool
	marks   memo[int32, fingerprint.Mark]
	lines   memo[history.OID, fingerprint.Mark]
	trees   memo[history.OID, history.Entry]
}

// NewContents returns contents that fall back on whichever repositories are at hand. If the database
// fails, its answers are wrong, and the transaction refuses all that follows.
func NewContents(tx *store.Tx, repos []*gitrepo.Repo) *Contents {
	reader := gitrepo.NewReader(repos...)
	return &Contents{tx: tx, readers: sync.Pool{New: func() any { return reader.Fork() }}}
}

// memo keeps lists until they are too many. It holds no lock while one is fetched, so two goroutines may both fetch it.
type memo[Key comparable, Item any] struct {
	mutex sync.Mutex
	lists map[Key][]Item
	held  int
}

func (m *memo[Key, Item]) get(key Key, fetch func() []Item) []Item {
	m.mutex.Lock()
	list, known := m.lists[key]
	m.mutex.Unlock()
	if known {
		return list
	}
	list = fetch()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.held += len(list); m.lists == nil || m.held > maxHeld {
		m.lists, m.held = map[Key][]Item{}, len(list)
	}
	m.lists[key] = list
	return list
}

// Marks returns a diff's hunk fingerprints.
func (c *Contents) Marks(diff *history.Diff) fingerprint.Marks {
	if diff.Kind != history.Text || diff.Old == diff.New {
		return nil
	}
	return c.marks.get(diff.ID, func() []fingerprint.Mark {
		var data []byte
		_ = c.tx.Get([]any{&data}, `SELECT marks FROM fact_marks WHERE diff_id = ?`, int64(diff.ID)) // see NewContents
		return fingerprint.DecodeMarks(data)
	})
}

// Lines returns the fingerprints of a text blob's lines.
func (c *Contents) Lines(blob history.OID) (fingerprint.Marks, bool) {
	marks := c.lines.get(blob, func() []fingerprint.Mark {
		if data, found := c.content(blob, readLines); found {
			return fingerprint.DecodeMarks(data)
		}
		return nil
	})
	return marks, marks != nil
}

var errBinary = errors.New("binary")

func readLines(reader *gitrepo.Reader, blob gitrepo.OID) ([]byte, error) {
	text, err := reader.Blob(blob)
	if scan.IsBinary(text) {
		return nil, errBinary
	}
	return fingerprint.OfFile(text).Encode(), err
}

// Entries lists a tree.
func (c *Contents) Entries(tree history.OID) ([]history.Entry, bool) {
	entries := c.trees.get(tree, func() []history.Entry {
		if data, found := c.content(tree, readEntries); found {
			return decodeEntries(data)
		}
		return nil
	})
	return entries, entries != nil
}

// readEntries stores each entry as its id and its name, with a slash after a folder's, and a NUL.
func readEntries(reader *gitrepo.Reader, tree gitrepo.OID) ([]byte, error) {
	entries, err := reader.Entries(tree)
	data := []byte{}
	for _, entry := range entries {
		data = append(append(data, entry.ID[:]...), entry.Name...)
		if entry.IsTree {
			data = append(data, '/')
		}
		data = append(data, 0)
	}
	return data, err
}

func decodeEntries(data []byte) []history.Entry {
	entries := []history.Entry{}
	for len(data) > 0 {
		var entry history.Entry
		var name []byte
		name, data, _ = bytes.Cut(data[copy(entry.OID[:], data):], []byte{0})
		name, entry.IsTree = bytes.CutSuffix(name, []byte("/"))
		entry.Name = string(name)
		entries = append(entries, entry)
	}
	return entries
}

func (c *Contents) content(id history.OID, read func(*gitrepo.Reader, gitrepo.OID) ([]byte, error)) (data []byte, found bool) {
	if err := c.tx.Get([]any{&data, &found}, `SELECT content, true FROM fact_contents WHERE oid = ?`, id[:]); found || err != nil {
		return data, found
	}
	reader := c.readers.Get().(*gitrepo.Reader)
	defer c.readers.Put(reader)
	data, err := read(reader, gitrepo.OID(id))
	if err != nil {
		return nil, false // what cannot be read is no evidence
	}
	return data, c.tx.Exec(`INSERT OR IGNORE INTO fact_contents (oid, content) VALUES (?, ifnull(?, x''))`, id[:], data) == nil
}
