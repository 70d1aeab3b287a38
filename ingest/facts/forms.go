package facts

import (
	"encoding/binary"
	"errors"

	"rocaudit/store"
	"rocaudit/store/model/decl"
)

// formTables is the part of fact_api_forms and fact_api_words that is in memory.
//
// Neither table has an index of its content, which would take a third of its room. So a form or a word is stored
// again if its equal is not loaded. That is rare, and does no harm: ids are never compared.
type formTables struct {
	tx          *store.Tx
	check       func(error) bool // keeps an error for the end of the sync
	hasReadings bool
	lastForm    decl.ID
	lastWord    int64

	forms map[int64]*[rowsPerLoad]decl.Form // by the id divided by rowsPerLoad
	words map[int64]*[rowsPerLoad]string

	unindexed []int64 // the stretches of forms that byHash lacks. A sync that reads nothing new needs none of them.
	byHash    map[uint64]decl.ID
	wordIDs   map[string]int64
}

// formRow is a row of fact_api_forms.
type formRow struct {
	decl.Form
	kind, name, file, standing int64 // the ids of words
}

// rowsPerLoad is how many neighbours are loaded together. A component's rows are written in one run.
const rowsPerLoad = 64

func openFormTables(tx *store.Tx, check func(error) bool) (*formTables, error) {
	t := &formTables{
		tx: tx, check: check,
		forms: map[int64]*[rowsPerLoad]decl.Form{}, words: map[int64]*[rowsPerLoad]string{},
		byHash: map[uint64]decl.ID{}, wordIDs: map[string]int64{},
	}
	return t, tx.Get([]any{&t.hasReadings, &t.lastForm, &t.lastWord}, `
		SELECT EXISTS (SELECT 1 FROM fact_api_readings),
			(SELECT ifnull(max(id), 0) FROM fact_api_forms), (SELECT ifnull(max(id), 0) FROM fact_api_words)`)
}

func (t *formTables) loadReading(inputs int64) (forms []*decl.Form, known bool) {
	var list []byte
	if t.hasReadings {
		t.check(t.tx.Get([]any{&list, &known}, `SELECT forms, true FROM fact_api_readings WHERE inputs = ?`, inputs))
	}
	ids, err := decodeIDs(list, t.lastForm)
	t.check(err)
	forms = make([]*decl.Form, len(ids))
	for i, id := range ids {
		forms[i] = t.form(id)
	}
	return forms, known
}

const formColumns = "id, kind, name, file, standing, text, binary, source, uses, spelled, generated"

func (t *formTables) form(id decl.ID) *decl.Form {
	if id == 0 {
		return decl.Absent
	}
	stretch := int64(id) / rowsPerLoad
	if t.forms[stretch] == nil {
		t.forms[stretch], t.unindexed = t.loadForms(stretch), append(t.unindexed, stretch)
	}
	return &t.forms[stretch][id%rowsPerLoad]
}

func (t *formTables) loadForms(stretch int64) *[rowsPerLoad]decl.Form {
	rows, err := store.Select(t.tx, func(r *formRow) []any {
		return []any{
			(*int64)(&r.ID), &r.kind, &r.name, &r.file, &r.standing,
			&r.Text, &r.Binary, &r.Source, &r.Uses, &r.Spelled, &r.Generated,
		}
	}, `SELECT `+formColumns+` FROM fact_api_forms WHERE id >= ? AND id < ?`,
		stretch*rowsPerLoad, (stretch+1)*rowsPerLoad)
	t.check(err)
	var forms [rowsPerLoad]decl.Form
	for _, r := range rows {
		r.Kind, r.Name = decl.Kind(t.word(r.kind)), t.word(r.name)
		r.File, r.Standing = t.word(r.file), decl.Standing(t.word(r.standing))
		forms[r.ID%rowsPerLoad] = r.Form
	}
	return &forms
}

func (t *formTables) word(id int64) string {
	stretch := id / rowsPerLoad
	if t.words[stretch] == nil {
		var words [rowsPerLoad]string
		var id int64
		var word string
		t.check(t.tx.Each([]any{&id, &word}, func() { words[id%rowsPerLoad], t.wordIDs[word] = word, id },
			`SELECT id, word FROM fact_api_words WHERE id >= ? AND id < ?`,
			stretch*rowsPerLoad, (stretch+1)*rowsPerLoad))
		t.words[stretch] = &words
	}
	return t.words[stretch][id%rowsPerLoad]
}

// newRows is what the two tables lack of some readings.
type newRows struct {
	forms []formRow
	words []newWord
}

type newWord struct {
	id   int64
	word string
}

// number gives an id to each form of some readings. New ones go in the order of the lists, which encodeIDs rewards.
func (t *formTables) number(readings []reading) (rows newRows) {
	for _, r := range readings {
		for _, f := range r.forms {
			if f.ID != 0 || f == decl.Absent {
				continue
			}
			if f.ID = t.storedID(f); f.ID == 0 {
				t.lastForm++
				f.ID = t.lastForm
				rows.forms = append(rows.forms, formRow{
					*f, t.wordID(string(f.Kind), &rows), t.wordID(f.Name, &rows),
					t.wordID(f.File, &rows), t.wordID(string(f.Standing), &rows),
				})
			}
		}
	}
	return rows
}

// storedID returns the id of a loaded form that equals this one, or 0.
func (t *formTables) storedID(f *decl.Form) decl.ID {
	for _, stretch := range t.unindexed {
		for i := range rowsPerLoad {
			stored := &t.forms[stretch][i]
			t.byHash[stored.Hash()] = stored.ID
		}
	}
	t.unindexed = nil
	return t.byHash[f.Hash()]
}

func (t *formTables) wordID(word string, rows *newRows) int64 {
	if t.wordIDs[word] == 0 {
		t.lastWord++
		t.wordIDs[word], rows.words = t.lastWord, append(rows.words, newWord{t.lastWord, word})
	}
	return t.wordIDs[word]
}

func (rows newRows) save(tx *store.Tx) error {
	return errors.Join(tx.Insert("fact_api_words", "id, word", func(add func(...any)) {
		for _, w := range rows.words {
			add(w.id, w.word)
		}
	}), tx.Insert("fact_api_forms", formColumns, func(add func(...any)) {
		for _, f := range rows.forms {
			add(int64(f.ID), f.kind, f.name, f.file, f.standing,
				f.Text, f.Binary, f.Source, f.Uses, f.Spelled, f.Generated)
		}
	}))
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
