package facts

import (
	"cmp"
	"slices"
	"sync"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// Declarations holds what was read from the files of interfaces, in this sync and in earlier ones. A reading is a
// list of forms, kept under a digest of its inputs. All components share them, since a component has the files of
// its predecessors too. It is safe for concurrent use.
type Declarations struct {
	contents *Contents
	turn     sync.Mutex
	tables   *formTables
	readings map[int64][]*decl.Form
	fresh    map[uint64]*decl.Form // those of this sync's new readings, by their hashes
	unsaved  []reading
}

// Declarations returns the stored declarations, of which none is loaded yet.
func (c *Contents) Declarations() (*Declarations, error) {
	tables, err := openFormTables(c.tx, c.check)
	return &Declarations{
		contents: c, tables: tables, readings: map[int64][]*decl.Form{}, fresh: map[uint64]*decl.Form{},
	}, err
}

// Expect loads stored forms that new readings are likely to have, so that they are not stored a second time.
func (d *Declarations) Expect(ids []decl.ID) {
	d.turn.Lock()
	defer d.turn.Unlock()
	for _, id := range ids {
		d.tables.form(id)
	}
}

// Source gives one component its files and its readings. It serves one goroutine.
type Source struct {
	*Declarations
	reader *git.Reader
	kept   []reading
}

// reading is a row of fact_api_readings.
type reading struct {
	inputs int64
	forms  []*decl.Form
}

// Source returns a source for another goroutine.
func (d *Declarations) Source() *Source {
	return &Source{Declarations: d, reader: d.contents.reader.Fork()}
}

// Folder lists a tree without storing it.
func (s *Source) Folder(tree model.OID) (entries []history.Entry, ok bool) {
	ok = s.contents.readWith(s.reader, tree, func(reader *git.Reader) error {
		found, err := reader.Entries(tree)
		entries = make([]history.Entry, len(found))
		for i, entry := range found {
			entries[i] = history.Entry{Name: entry.Name, OID: entry.ID, IsTree: entry.IsTree}
		}
		return err
	})
	return entries, ok
}

// Blob returns a file's content without storing it.
func (s *Source) Blob(blob model.OID) (content []byte, ok bool) {
	ok = s.contents.readWith(s.reader, blob, func(reader *git.Reader) (err error) {
		content, err = reader.Blob(blob)
		return err
	})
	return content, ok
}

// Recall returns the list that was kept for these inputs. The caller must not change it.
func (s *Source) Recall(inputs int64) (forms []*decl.Form, known bool) {
	s.turn.Lock()
	defer s.turn.Unlock()
	if forms, known = s.readings[inputs]; !known {
		if forms, known = s.tables.loadReading(inputs); known {
			s.readings[inputs] = forms
		}
	}
	return forms, known
}

// Keep has a list stored as what these inputs gave, and returns it as Recall will.
func (s *Source) Keep(inputs int64, list []decl.Declaration) []*decl.Form {
	hashes := make([]uint64, len(list))
	for i := range list {
		hashes[i] = list[i].Hash()
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	if forms, known := s.readings[inputs]; known { // another component was quicker
		return forms
	}
	forms := make([]*decl.Form, len(list))
	for i, hash := range hashes {
		if forms[i] = s.fresh[hash]; forms[i] == nil {
			forms[i] = decl.NewForm(list[i])
			s.fresh[hash] = forms[i]
		}
	}
	s.readings[inputs], s.kept = forms, append(s.kept, reading{inputs: inputs, forms: forms})
	return forms
}

// KeepForms has forms that Keep or Recall returned stored as what these inputs gave.
func (s *Source) KeepForms(inputs int64, forms []*decl.Form) {
	s.turn.Lock()
	defer s.turn.Unlock()
	if _, known := s.readings[inputs]; !known {
		s.readings[inputs], s.kept = forms, append(s.kept, reading{inputs, forms})
	}
}

// Finish writes the forms that this source was given to keep. Every form has its id once all sources are finished.
func (s *Source) Finish() error {
	s.turn.Lock()
	rows := s.tables.number(s.kept)
	s.unsaved = append(s.unsaved, s.kept...)
	s.turn.Unlock()
	return rows.save(s.contents.tx)
}

// Save writes the readings of all sources, which must be finished. In the order of their keys they fill their pages.
func (d *Declarations) Save() error {
	slices.SortFunc(d.unsaved, func(a, b reading) int { return cmp.Compare(a.inputs, b.inputs) })
	return d.contents.tx.Insert("fact_api_readings", "inputs, forms", func(add func(...any)) {
		for _, r := range d.unsaved {
			add(r.inputs, encodeIDs(r.forms))
		}
	})
}
