package facts

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"rocaudit/store"
	"rocaudit/store/model/decl"
)

// syncOnce does some work with nothing in memory, and returns how many forms are stored after it.
func syncOnce(t *testing.T, db *store.DB, work func(*Source)) (stored int) {
	must(t, db.Transact(t.Context(), func(tx *store.Tx) error {
		all, err := NewContents(tx, nil).Declarations()
		must(t, err)
		work(all.Source())
		must(t, all.Save())
		return tx.Get([]any{&stored}, `SELECT count(*) FROM fact_declarations`)
	}))
	return stored
}

func TestReadingsComeBackAndShareTheirForms(t *testing.T) {
	db, err := store.Create(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	must(t, err)
	defer func() { must(t, db.Close()) }()
	var first []decl.Declaration
	for i := range 3 * rowsPerLoad {
		first = append(first, decl.Declaration{
			Key: decl.Key{Kind: decl.Type, Name: fmt.Sprint("t", i)}, File: "gpu.h", Standing: decl.Exact,
			Text: "text", Binary: "binary", Source: "source", Uses: "uses", Spelled: "spelled", Generated: i%2 == 0,
		})
	}
	edited := first[7]
	edited.Text = "other"
	second := slices.Concat(first[100:], []decl.Declaration{{}, edited, {}}, first[:50])

	syncOnce(t, db, func(s *Source) { s.Keep(1, first) })
	stored := syncOnce(t, db, func(s *Source) {
		s.Recall(1)
		s.KeepForms(3, s.Keep(2, second))
		s.Keep(4, nil)
	})
	if stored != len(first)+1 {
		t.Errorf("%d forms are stored, want %d", stored, len(first)+1)
	}
	syncOnce(t, db, func(s *Source) {
		isForm := func(f *decl.Form, d decl.Declaration) bool { return f.Declaration == d }
		for inputs, want := range map[int64][]decl.Declaration{1: first, 2: second, 3: second, 4: nil} {
			if got, known := s.Recall(inputs); !known || !slices.EqualFunc(got, want, isForm) {
				t.Errorf("reading %d came back otherwise", inputs)
			}
		}
		if _, known := s.Recall(5); known {
			t.Error("a reading that was never kept is known")
		}
	})
}
