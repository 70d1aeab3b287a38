package facts

import (
	"errors"
	"sync"
	"sync/atomic"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Contents answers from the database, and stores what it has to read from git, so that conclusions can be derived
// again without the repositories. What it cannot read it records as missing. It is safe for concurrent use.
type Contents struct {
	tx      *store.Tx
	reader  *git.Reader // only to be forked
	readers sync.Pool
	diffs   MarkReader
	marks   memo[int32, fingerprint.Mark]
	lines   memo[model.OID, fingerprint.Mark]
	trees   memo[model.OID, history.Entry]
	failure atomic.Pointer[error]
}

// NewContents returns contents that fall back on whichever repositories are at hand. Rules take values, so a
// fault is kept for Err, as a bufio.Scanner keeps one.
func NewContents(tx *store.Tx, repos []*git.Repo) *Contents {
	reader := git.NewReader(repos...)
	return &Contents{tx: tx, reader: reader, readers: sync.Pool{New: func() any { return reader.Fork() }}}
}

// Err returns why some stored fact could not be read or kept, or nil. What was concluded since is then wrong.
func (c *Contents) Err() error {
	if err := c.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// check keeps the first error for Err, and reports whether this was none.
func (c *Contents) check(err error) bool {
	if err != nil {
		c.failure.CompareAndSwap(nil, &err)
	}
	return err == nil
}

// Forget frees what is held in memory only to be at hand.
func (c *Contents) Forget() {
	c.marks.forget()
	c.lines.forget()
	c.trees.forget()
	c.reader.Forget()
}

// Marks returns a diff's hunk fingerprints.
func (c *Contents) Marks(diff *history.Diff) fingerprint.Marks {
	if diff.Kind != history.Text || diff.Old == diff.New {
		return nil
	}
	return c.marks.get(diff.ID, func() []fingerprint.Mark {
		marks, err := c.diffs.Read(c.tx, int64(diff.ID))
		c.check(err)
		return marks
	})
}

// Entries lists a tree.
func (c *Contents) Entries(tree model.OID) ([]history.Entry, bool) {
	entries := c.trees.get(tree, func() []history.Entry {
		if stored := c.content(tree, readEntries); stored.form == plain {
			return decodeEntries(stored.data)
		}
		return nil
	})
	return entries, entries != nil
}

func readEntries(reader *git.Reader, tree model.OID) (content, error) {
	entries, err := reader.Entries(tree)
	return content{form: plain, data: encodeEntries(entries)}, err
}

// content is a row of fact_contents.
type content struct {
	form     form
	data     []byte
	likeness int64 // set where other blobs may be stored as edits of this one
}

// form is how a content is encoded. The numbers are stored.
type form int

const (
	plain  form = 0  // a tree's entries; from format 1, also a blob's marks at four bytes each
	packed form = 1  // a blob's marks, by packMarks
	opaque form = 2  // nothing: the blob is binary or too large
	edited form = 3  // a blob's marks, by editFrom
	absent form = -1 // never stored
)

func (c *Contents) content(id model.OID, read func(*git.Reader, model.OID) (content, error)) content {
	found := content{form: absent}
	err := c.tx.Get([]any{&found.form, &found.data}, `SELECT form, content FROM fact_contents WHERE oid = ?`, id[:])
	if !c.check(err) || found.form != absent {
		return found
	}
	wasRead := c.read(id, func(reader *git.Reader) error {
		found, err = read(reader, id)
		return err
	})
	if !wasRead {
		return content{form: absent}
	}
	c.check(c.tx.Exec(`INSERT OR IGNORE INTO fact_contents (oid, form, likeness, content)
		VALUES (?, ?, ?, ifnull(?, x''))`, id[:], found.form, OrNull(found.likeness), found.data))
	return found
}

// read lends a reader to work on one object, and reports whether that succeeded. Every read from git goes through
// here, so that whatever was not to be had is tried again by later syncs.
func (c *Contents) read(id model.OID, work func(*git.Reader) error) bool {
	reader := c.readers.Get().(*git.Reader)
	defer c.readers.Put(reader)
	return c.readWith(reader, id, work)
}

func (c *Contents) readWith(reader *git.Reader, id model.OID, work func(*git.Reader) error) bool {
	err := work(reader)
	if err != nil && !errors.Is(err, git.ErrTooLarge) {
		c.check(c.tx.Exec(`INSERT OR IGNORE INTO fact_missing (oid) VALUES (?)`, id[:]))
	}
	return err == nil
}
