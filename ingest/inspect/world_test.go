package inspect_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rocaudit/ingest"
	"rocaudit/ingest/inspect"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/source/sample"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

const stable = "release/rocm-rel-6.2"

// world is some repositories and their database.
type world struct {
	t        *testing.T
	folder   *sample.Folder
	db       *store.DB
	settings ingest.Settings
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{t: t, folder: sample.NewFolder(t.TempDir(), t.Fatal)}
	w.settings.Releases = release.Settings{
		Tags: []string{`rocm-(.*)`}, Branches: []string{`release/rocm-rel-(.*)`},
		OwnTags: []string{`v([\d.]+)`}, OwnBranches: []string{`release/v(.*)`},
	}
	var err error
	w.db, err = store.Create(t.Context(), filepath.Join(t.TempDir(), "db"))
	w.must(err)
	t.Cleanup(func() { w.must(w.db.Close()) })
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) repo(name string) *sample.Repo { return w.predecessor(name, "") }

func (w *world) predecessor(name, of string) *sample.Repo {
	repo := w.folder.Repo(name)
	w.settings.Repos = append(w.settings.Repos, ingest.Repo{Name: name, URL: repo.Dir(), PartOf: of})
	return repo
}

func (w *world) sync() {
	w.t.Helper()
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	_, err := ingest.Sync(w.t.Context(), w.db, w.settings, ingest.Options{NoGitHub: true, Now: now})
	w.must(err)
}

// report decodes a report's JSON, and returns its text.
func (w *world) report(into any, build func(*store.Tx, *inspect.Session) (*render.Document, error)) string {
	w.t.Helper()
	var data, text bytes.Buffer
	w.must(w.db.Transact(w.t.Context(), func(tx *store.Tx) error {
		session := inspect.New(tx)
		defer session.Close()
		doc, err := build(tx, session)
		w.must(err)
		w.must(render.WriteJSON(&data, doc))
		return render.WriteText(&text, doc, render.Terminal{})
	}))
	w.must(json.Unmarshal(data.Bytes(), into))
	return text.String()
}

var anyTicket = query.TieRule{IsPlaceholder: func(string) bool { return false }}

func (w *world) contains(text string, parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func step(name string, line int) string { return fmt.Sprintf("call_%s(step, %d);\n", name, line) }

func numbered(name string, lines int) string {
	var text strings.Builder
	for line := range lines {
		text.WriteString(step(name, line+1))
	}
	return text.String()
}
