package facts

import (
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/internal/api/decl"
	"rocaudit/ingest/internal/gitrepo"
	"rocaudit/ingest/internal/history"
)

// Declarations stores what was read from the files of one component's interface. Each distinct declaration and
// each distinct list of them is stored once, under a hash of itself. It serves one goroutine.
type Declarations struct {
	contents *Contents
	reader   *gitrepo.Reader
	isFirst  bool // nothing was stored before, so nothing need be looked up
	byID     map[decl.ID]*decl.Declaration
	lists    map[int64][]byte // by the digest of their inputs

	// What Save has to write.
	newIDs    []decl.ID
	newInputs []int64
}

// HasDeclarations reports whether any sync has stored what it read of an interface.
func (c *Contents) HasDeclarations() (has bool, err error) {
	err = c.tx.Get([]any{&has}, `SELECT EXISTS (SELECT 1 FROM fact_api_readings)`)
	return has, err
}

// Declarations returns an empty cache of the stored declarations.
func (c *Contents) Declarations(isFirst bool) *Declarations {
	shared := c.readers.Get().(*gitrepo.Reader)
	defer c.readers.Put(shared)
	return &Declarations{
		contents: c, reader: shared.ForOneFileAtATime(), isFirst: isFirst,
		byID: map[decl.ID]*decl.Declaration{0: {}}, lists: map[int64][]byte{},
	}
}

// Folder lists a tree without storing it.
func (d *Declarations) Folder(tree history.OID) (entries []history.Entry, ok bool) {
	ok = d.contents.readWith(d.reader, tree, func(reader *gitrepo.Reader) error {
		found, err := reader.Entries(gitrepo.OID(tree))
		entries = make([]history.Entry, len(found))
		for i, entry := range found {
			entries[i] = history.Entry{Name: entry.Name, OID: history.OID(entry.ID), IsTree: entry.IsTree}
		}
		return err
	})
	return entries, ok
}

// Blob returns a file's content without storing it.
func (d *Declarations) Blob(blob history.OID) (content []byte, ok bool) {
	ok = d.contents.readWith(d.reader, blob, func(reader *gitrepo.Reader) (err error) {
		content, err = reader.Blob(gitrepo.OID(blob))
		return err
	})
	return content, ok
}

const hashSize = 8

// Recall returns the list that was kept for these inputs.
func (d *Declarations) Recall(inputs int64) (list []decl.Declaration, known bool) {
	ids, known := d.lists[inputs]
	if !known && !d.isFirst {
		// NewContents says why the error can wait.
		_ = d.contents.tx.Get([]any{&ids, &known}, `
			SELECT l.declarations, true FROM fact_api_readings r JOIN fact_api_lists l ON l.hash = r.list
			WHERE r.inputs = ?`, inputs)
	}
	if known {
		d.lists[inputs] = ids
	}
	list = make([]decl.Declaration, 0, len(ids)/hashSize)
	for id := range slices.Chunk(ids, hashSize) {
		list = append(list, *d.load(decl.ID(binary.LittleEndian.Uint64(id))))
	}
	return list, known
}

const declarationColumns = "kind, name, file, standing, text, binary, source, uses, spelled, generated"

func (d *Declarations) load(id decl.ID) *decl.Declaration {
	if d.byID[id] == nil {
		f := &decl.Declaration{}
		// NewContents says why the error can wait.
		_ = d.contents.tx.Get([]any{
			&f.Kind, &f.Name, &f.File, &f.Standing, &f.Text, &f.Binary, &f.Source, &f.Uses, &f.Spelled, &f.Generated,
		}, `SELECT `+declarationColumns+` FROM fact_declarations WHERE hash = ?`, int64(id))
		d.byID[id] = f
	}
	return d.byID[id]
}

// Keep has a list stored as what these inputs gave.
func (d *Declarations) Keep(inputs int64, list []decl.Declaration) {
	ids := make([]byte, 0, len(list)*hashSize)
	for i := range list {
		ids = binary.LittleEndian.AppendUint64(ids, uint64(d.ID(&list[i])))
	}
	d.lists[inputs], d.newInputs = ids, append(d.newInputs, inputs)
}

// KeepAgain has what one set of inputs gave stored for another too.
func (d *Declarations) KeepAgain(inputs, same int64) {
	d.lists[inputs], d.newInputs = d.lists[same], append(d.newInputs, inputs)
}

// ID has a declaration stored, and returns its id, which is 0 for the zero value.
func (d *Declarations) ID(declaration *decl.Declaration) decl.ID {
	if declaration.Standing == "" {
		return 0
	}
	id := declaration.ID()
	if d.byID[id] == nil {
		kept := *declaration
		d.byID[id], d.newIDs = &kept, append(d.newIDs, id)
	}
	return id
}

// Save writes what is new, in the order of the tables' keys.
func (d *Declarations) Save() error {
	tx, lists := d.contents.tx, map[int64][]byte{}
	slices.Sort(d.newIDs)
	slices.Sort(d.newInputs)
	err := tx.Insert("fact_api_readings", "inputs, list", func(add func(...any)) {
		for _, inputs := range d.newInputs {
			hash := int64(xxhash.Sum64(d.lists[inputs]))
			lists[hash] = d.lists[inputs]
			add(inputs, hash)
		}
	})
	return errors.Join(err, tx.Insert("fact_api_lists", "hash, declarations", func(add func(...any)) {
		for _, hash := range slices.SortedFunc(maps.Keys(lists), cmp.Compare) {
			add(hash, lists[hash])
		}
	}), tx.Insert("fact_declarations", "hash, "+declarationColumns, func(add func(...any)) {
		for _, id := range d.newIDs {
			f := d.byID[id]
			add(int64(id), string(f.Kind), f.Name, f.File, string(f.Standing), f.Text, f.Binary, f.Source, f.Uses,
				f.Spelled, f.Generated)
		}
	}))
}
