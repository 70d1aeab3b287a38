package facts

import (
	"errors"
	"sync"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
)

// Contents answers from the database, and stores what it has to read from git, so that conclusions can be drawn
// again without the repositories. What it cannot read it records as missing. It is safe for concurrent use.
type Contents struct {
	tx      *store.Tx
	reader  *git.Reader // only to be forked
	readers sync.Pool
	diffs   MarkReader
	marks   memo[int32, fingerprint.Mark]
	lines   memo[history.OID, fingerprint.Mark]
	trees   memo[history.OID, history.Entry]
}

// NewContents returns contents that fall back on whichever repositories are at hand. If the database
// fails, its answers are wrong, and the transaction refuses all that follows.
func NewContents(tx *store.Tx, repos []*git.Repo) *Contents {
	reader := git.NewReader(repos...)
	return &Contents{tx: tx, reader: reader, readers: sync.Pool{New: func() any { return reader.Fork() }}}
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
		marks, _ := c.diffs.Read(c.tx, int64(diff.ID)) // NewContents says why the error can wait
		return marks
	})
}

// Entries lists a tree.
func (c *Contents) Entries(tree history.OID) ([]history.Entry, bool) {
	entries := c.trees.get(tree, func() []history.Entry {
		if stored := c.content(tree, readEntries); stored.form == plain {
			return decodeEntries(stored.data)
		}
		return nil
	})
	return entries, entries != nil
}

func readEntries(reader *git.Reader, tree git.OID) (content, error) {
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

func (c *Contents) content(id history.OID, read func(*git.Reader, git.OID) (content, error)) content {
	found := content{form: absent}
	err := c.tx.Get([]any{&found.form, &found.data}, `SELECT form, content FROM fact_contents WHERE oid = ?`, id[:])
	if err != nil || found.form != absent {
		return found
	}
	wasRead := c.read(id, func(reader *git.Reader) error {
		found, err = read(reader, git.OID(id))
		return err
	})
	if !wasRead {
		return content{form: absent}
	}
	// NewContents says why the error can wait.
	_ = c.tx.Exec(`INSERT OR IGNORE INTO fact_contents (oid, form, likeness, content)
		VALUES (?, ?, ?, ifnull(?, x''))`, id[:], found.form, OrNull(found.likeness), found.data)
	return found
}

// read lends a reader to work on one object, and reports whether that succeeded. Every read from git goes through
// here, so that whatever was not to be had is tried again by later syncs.
func (c *Contents) read(id history.OID, work func(*git.Reader) error) bool {
	reader := c.readers.Get().(*git.Reader)
	defer c.readers.Put(reader)
	return c.readWith(reader, id, work)
}

func (c *Contents) readWith(reader *git.Reader, id history.OID, work func(*git.Reader) error) bool {
	err := work(reader)
	if err != nil && !errors.Is(err, git.ErrTooLarge) {
		// NewContents says why the error can wait.
		_ = c.tx.Exec(`INSERT OR IGNORE INTO fact_missing (oid) VALUES (?)`, id[:])
	}
	return err == nil
}
