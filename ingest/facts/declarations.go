package facts

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// Declarations holds what was read from the files of interfaces, in this sync and in earlier ones. A reading is a
// list of forms, kept under a digest of its inputs. All components share them, since a component has the files of
// its predecessors too. It is safe for concurrent use.
//
// The forms have no index of their content, which would take a third of their room. So one is stored again if its
// equal is not loaded. That is rare, and does no harm: ids are never compared.
type Declarations struct {
	contents *Contents
	turn     sync.Mutex
	lastID   decl.ID
	loaded   map[decl.ID]*[rowsPerLoad]decl.Form // by the id divided by rowsPerLoad
	byHash   map[uint64]*decl.Form               // the loaded ones and the new ones
	readings map[int64][]*decl.Form
	unsaved  []int64 // the inputs of the new readings
}

// rowsPerLoad is how many neighbours are loaded together. A reading's rows are written in one run.
const rowsPerLoad = 64

// Declarations returns the stored declarations, of which none is loaded yet.
func (c *Contents) Declarations() (*Declarations, error) {
	d := &Declarations{
		contents: c, loaded: map[decl.ID]*[rowsPerLoad]decl.Form{},
		byHash: map[uint64]*decl.Form{}, readings: map[int64][]*decl.Form{},
	}
	return d, c.tx.Get([]any{&d.lastID}, `SELECT ifnull(max(id), 0) FROM fact_declarations`)
}

// Load returns stored forms. New readings share those that are loaded.
func (d *Declarations) Load(ids []decl.ID) []*decl.Form {
	d.turn.Lock()
	defer d.turn.Unlock()
	forms := make([]*decl.Form, len(ids))
	for i, id := range ids {
		if forms[i] = decl.Absent; id != 0 {
			forms[i] = &d.neighbours(id / rowsPerLoad)[id%rowsPerLoad]
		}
	}
	return forms
}

const formColumns = "id, kind, name, file, standing, text, binary, source, uses, spelled, generated"

func (d *Declarations) neighbours(group decl.ID) *[rowsPerLoad]decl.Form {
	if d.loaded[group] == nil {
		rows, err := store.Select(d.contents.tx, func(f *decl.Form) []any {
			return []any{
				(*int64)(&f.ID), (*string)(&f.Kind), &f.Name, &f.File, (*string)(&f.Standing),
				&f.Text, &f.Binary, &f.Source, &f.Uses, &f.Spelled, &f.Generated,
			}
		}, `SELECT `+formColumns+` FROM fact_declarations WHERE id >= ?1 AND id < ?1 + ?2`,
			int64(group)*rowsPerLoad, rowsPerLoad)
		d.contents.check(err)
		forms := new([rowsPerLoad]decl.Form)
		for _, f := range rows {
			forms[f.ID%rowsPerLoad], d.byHash[f.Hash()] = f, &forms[f.ID%rowsPerLoad]
		}
		d.loaded[group] = forms
	}
	return d.loaded[group]
}

// Recall returns the list that was kept for these inputs. The caller must not change it.
func (d *Declarations) Recall(inputs int64) (forms []*decl.Form, known bool) {
	d.turn.Lock()
	forms, known = d.readings[inputs]
	d.turn.Unlock()
	if known {
		return forms, true
	}
	var list []byte
	err := d.contents.tx.Get([]any{&list, &known}, `SELECT forms, true FROM fact_api_readings WHERE inputs = ?`, inputs)
	ids, damage := decodeIDs(list, d.lastID)
	d.contents.check(cmp.Or(err, damage))
	return d.Load(ids), known
}

// Keep has a list stored as what these inputs gave, and returns it as Recall will.
func (d *Declarations) Keep(inputs int64, list []decl.Declaration) []*decl.Form {
	forms := make([]*decl.Form, len(list))
	for i := range list {
		hash := list[i].Hash()
		d.turn.Lock()
		if forms[i] = d.byHash[hash]; forms[i] == nil {
			forms[i] = decl.NewForm(list[i])
			d.byHash[hash] = forms[i]
		}
		d.turn.Unlock()
	}
	return d.KeepForms(inputs, forms)
}

// KeepForms is Keep for forms that Keep or Recall returned.
func (d *Declarations) KeepForms(inputs int64, forms []*decl.Form) []*decl.Form {
	d.turn.Lock()
	defer d.turn.Unlock()
	if _, known := d.readings[inputs]; !known { // another component may have been quicker
		d.readings[inputs], d.unsaved = forms, append(d.unsaved, inputs)
	}
	return d.readings[inputs]
}

// Save gives each new form its id, in the order of the lists, which encodeIDs rewards. Nothing may run beside it.
func (d *Declarations) Save() error {
	err := d.contents.tx.Insert("fact_declarations", formColumns, func(add func(...any)) {
		for _, inputs := range d.unsaved {
			for _, f := range d.readings[inputs] {
				if f.ID == 0 && f != decl.Absent {
					d.lastID++
					f.ID = d.lastID
					add(int64(f.ID), string(f.Kind), f.Name, f.File, string(f.Standing),
						f.Text, f.Binary, f.Source, f.Uses, f.Spelled, f.Generated)
				}
			}
		}
	})
	slices.Sort(d.unsaved) // so that they fill their pages
	return cmp.Or(err, d.contents.tx.Insert("fact_api_readings", "inputs, forms", func(add func(...any)) {
		for _, inputs := range d.unsaved {
			add(inputs, encodeIDs(d.readings[inputs]))
		}
	}))
}

// Source gives one component its files and its readings. It serves one goroutine.
type Source struct {
	*Declarations
	reader *git.Reader
}

// Source returns a source for another goroutine.
func (d *Declarations) Source() *Source { return &Source{d, d.contents.reader.Fork()} }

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

// encodeIDs writes each run of consecutive ids as its length and its distance from the run before. A length of 0
// stands for decl.Absent, which is one side of most edits.
func encodeIDs(forms []*decl.Form) []byte {
	data, last := []byte{}, decl.ID(0)
	for len(forms) > 0 {
		if forms[0] == decl.Absent {
			data, forms = append(data, 0), forms[1:]
			continue
		}
		length := 1
		for length < len(forms) && forms[length].ID == forms[length-1].ID+1 {
			length++
		}
		data = binary.AppendVarint(binary.AppendUvarint(data, uint64(length)), int64(forms[0].ID-last))
		last, forms = forms[length-1].ID, forms[length:]
	}
	return data
}

// decodeIDs fails at a run that no table with this highest id can have.
func decodeIDs(data []byte, highest decl.ID) (ids []decl.ID, err error) {
	for last := decl.ID(0); len(data) > 0; {
		if data[0] == 0 {
			ids, data = append(ids, 0), data[1:]
			continue
		}
		length, n := binary.Uvarint(data)
		distance, m := binary.Varint(data[max(n, 0):])
		first := last + decl.ID(distance)
		if n <= 0 || m <= 0 || first <= 0 || first > highest || length > uint64(highest-first)+1 {
			return nil, damaged("fact_api_readings")
		}
		for i := range decl.ID(length) {
			ids = append(ids, first+i)
		}
		last, data = first+decl.ID(length)-1, data[n+m:]
	}
	return ids, nil
}
