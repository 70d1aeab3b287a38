package facts

import (
	"bytes"
	"cmp"
	"errors"
	"sync"

	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/gitrepo"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/scan"
	"rocaudit/store"
)

// maxHeld is the most marks that are kept in memory, at four bytes each.
const maxHeld = 32 << 20

// Contents answers from the database, and stores what it has to read from git, so that conclusions
// can be drawn again without the repositories. It is safe for concurrent use.
type Contents struct {
	mutex  sync.Mutex
	tx     *store.Tx
	reader *gitrepo.Reader
	marks  map[int32]fingerprint.Marks
	lines  map[history.OID]fingerprint.Marks
	trees  map[history.OID][]history.Entry
	held   int
	err    error
}

// NewContents returns contents that fall back on whichever repositories are at hand.
func NewContents(tx *store.Tx, repos []*gitrepo.Repo) *Contents {
	c := &Contents{tx: tx, reader: gitrepo.NewReader(repos...), trees: map[history.OID][]history.Entry{}}
	c.forget()
	return c
}

// Err returns the first failure of the database. Answers after it are not to be trusted.
func (c *Contents) Err() error { return c.err }

func (c *Contents) forget() {
	c.marks, c.lines, c.held = map[int32]fingerprint.Marks{}, map[history.OID]fingerprint.Marks{}, 0
}

func (c *Contents) hold(marks fingerprint.Marks) fingerprint.Marks {
	if c.held += len(marks); c.held > maxHeld {
		c.forget()
	}
	return marks
}

// Marks returns a diff's hunk fingerprints.
func (c *Contents) Marks(diff *history.Diff) fingerprint.Marks {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	marks, ok := c.marks[diff.ID]
	if !ok && diff.Kind == history.Text {
		var data []byte
		c.err = cmp.Or(c.err, c.tx.Get([]any{&data}, `SELECT marks FROM fact_marks WHERE diff_id = ?`, int64(diff.ID)))
		marks = c.hold(fingerprint.DecodeMarks(data))
		c.marks[diff.ID] = marks
	}
	return marks
}

var errBinary = errors.New("binary")

// Lines returns the fingerprints of a text blob's lines.
func (c *Contents) Lines(blob history.OID) (fingerprint.Marks, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	marks, ok := c.lines[blob]
	if !ok {
		if data, found := c.content(blob, c.readLines); found {
			marks = c.hold(fingerprint.DecodeMarks(data))
		}
		c.lines[blob] = marks
	}
	return marks, marks != nil
}

func (c *Contents) readLines(blob gitrepo.OID) ([]byte, error) {
	text, err := c.reader.Blob(blob)
	if scan.IsBinary(text) {
		return nil, errBinary
	}
	return fingerprint.OfFile(text).Encode(), err
}

// Entries lists a tree.
func (c *Contents) Entries(tree history.OID) ([]history.Entry, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entries, ok := c.trees[tree]
	if !ok {
		if data, found := c.content(tree, c.readEntries); found {
			entries = decodeEntries(data)
		}
		c.trees[tree] = entries
	}
	return entries, entries != nil
}

// readEntries stores each entry as its id and its name, with a slash after a folder's, and a NUL.
func (c *Contents) readEntries(tree gitrepo.OID) ([]byte, error) {
	entries, err := c.reader.Entries(tree)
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

func (c *Contents) content(id history.OID, read func(gitrepo.OID) ([]byte, error)) (data []byte, found bool) {
	c.err = cmp.Or(c.err, c.tx.Get([]any{&data, &found}, `SELECT content, true FROM fact_contents WHERE oid = ?`, id[:]))
	if found || c.err != nil {
		return data, found
	}
	data, err := read(gitrepo.OID(id))
	if err != nil {
		return nil, false // what cannot be read is no evidence
	}
	c.err = c.tx.Exec(`INSERT INTO fact_contents (oid, content) VALUES (?, ifnull(?, x''))`, id[:], data)
	return data, true
}
