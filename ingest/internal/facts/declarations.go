package facts

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/internal/api/decl"
	"rocaudit/ingest/internal/gitrepo"
	"rocaudit/ingest/internal/history"
)

// Declarations stores what was read from the files of one component's interface. Each distinct declaration and
// each distinct stretch of a list is stored once, under a hash of itself. It serves one goroutine.
type Declarations struct {
	contents *Contents
	reader   *gitrepo.Reader
	isFirst  bool // nothing was stored before, so nothing need be looked up
	byID     map[decl.ID]*decl.Declaration
	lists    map[int64][]byte // by the digest of their inputs
	chunks   map[int64][]byte // the stored ones that were loaded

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
		byID: map[decl.ID]*decl.Declaration{0: {}}, lists: map[int64][]byte{}, chunks: map[int64][]byte{},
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
		var chunks []byte
		// NewContents says why the error can wait.
		_ = d.contents.tx.Get([]any{&chunks, &known},
			`SELECT chunks, true FROM fact_api_readings WHERE inputs = ?`, inputs)
		for hash := range slices.Chunk(chunks, hashSize) {
			ids = append(ids, d.chunk(hashAt(hash))...)
		}
		if known {
			d.lists[inputs] = ids
		}
	}
	list = make([]decl.Declaration, 0, len(ids)/hashSize)
	for id := range slices.Chunk(ids, hashSize) {
		list = append(list, *d.byID[decl.ID(hashAt(id))])
	}
	return list, known
}

func hashAt(data []byte) int64 { return int64(binary.LittleEndian.Uint64(data)) }

const declarationColumns = "kind, name, file, standing, text, binary, source, uses, spelled, generated"

// chunk returns a stored chunk's ids, having loaded their declarations. NewContents says why errors can wait.
func (d *Declarations) chunk(hash int64) []byte {
	ids, known := d.chunks[hash]
	if known {
		return ids
	}
	_ = d.contents.tx.Get([]any{&ids}, `SELECT declarations FROM fact_api_chunks WHERE hash = ?`, hash)
	var wanted []string
	for id := range slices.Chunk(ids, hashSize) {
		if d.byID[decl.ID(hashAt(id))] == nil {
			d.byID[decl.ID(hashAt(id))] = &decl.Declaration{}
			wanted = append(wanted, strconv.FormatInt(hashAt(id), 10))
		}
	}
	var id decl.ID
	var f decl.Declaration
	if d.chunks[hash] = ids; len(wanted) > 0 {
		_ = d.contents.tx.Each([]any{
			&id, &f.Kind, &f.Name, &f.File, &f.Standing, &f.Text,
			&f.Binary, &f.Source, &f.Uses, &f.Spelled, &f.Generated,
		}, func() { *d.byID[id] = f },
			`SELECT hash, `+declarationColumns+` FROM fact_declarations WHERE hash IN (`+strings.Join(wanted, ",")+`)`)
	}
	return ids
}

// meanChunk is about how many ids a chunk has. One ends at an id that this divides, wherever that stands in
// its list, so two releases share every chunk in which they do not differ.
const meanChunk = 32

// split adds a list's chunks to a set, and returns their hashes.
func split(ids []byte, chunks map[int64][]byte) []byte {
	hashes := []byte{}
	for start, end := 0, hashSize; end <= len(ids); end += hashSize {
		if id := hashAt(ids[end-hashSize:]); id != 0 && id%meanChunk == 0 || end == len(ids) {
			hash := xxhash.Sum64(ids[start:end])
			chunks[int64(hash)], hashes, start = ids[start:end], binary.LittleEndian.AppendUint64(hashes, hash), end
		}
	}
	return hashes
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
	tx, chunks := d.contents.tx, map[int64][]byte{}
	slices.Sort(d.newIDs)
	slices.Sort(d.newInputs)
	err := tx.Insert("fact_api_readings", "inputs, chunks", func(add func(...any)) {
		for _, inputs := range d.newInputs {
			add(inputs, split(d.lists[inputs], chunks))
		}
	})
	return errors.Join(err, tx.Insert("fact_api_chunks", "hash, declarations", func(add func(...any)) {
		for _, hash := range slices.Sorted(maps.Keys(chunks)) {
			add(hash, chunks[hash])
		}
	}), tx.Insert("fact_declarations", "hash, "+declarationColumns, func(add func(...any)) {
		for _, id := range d.newIDs {
			f := d.byID[id]
			add(int64(id), string(f.Kind), f.Name, f.File, string(f.Standing), f.Text, f.Binary, f.Source, f.Uses,
				f.Spelled, f.Generated)
		}
	}))
}
