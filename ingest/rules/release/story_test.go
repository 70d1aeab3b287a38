package release_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rocaudit/ingest"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/source/sample"
	"rocaudit/store"
)

const (
	develop = "develop"
	stable  = "release/rocm-rel-6.1"
)

// world is a component called kiln, and whatever else a story adds. Each commit and tag comes a day after the last.
type world struct {
	kiln     *sample.Repo
	folder   *sample.Folder
	settings ingest.Settings
	today    time.Time
}

// story is something that happens to the repositories, and the rows that a question must then give.
type story struct {
	name string
	tell func(w *world)
	want []string
}

// check tells each story in a world of its own. The question is SQL for one column of text.
func check(t *testing.T, question string, stories []story) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			s.tell(w)
			if got := w.ask(t, question); !slices.Equal(got, s.want) {
				t.Errorf("\n got %q\nwant %q", got, s.want)
			}
		})
	}
}

func newWorld(t *testing.T) *world {
	w := &world{folder: sample.NewFolder(t.TempDir(), t.Fatal), today: time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)}
	w.settings.Releases = release.Settings{
		Tags:     []string{`(?:rocm|roc|therock|next)-(\d+\.\d+(?:\.\d+)?)`},
		Branches: []string{`release/(?:rocm-rel-|therock-)?(\d+\.\d+)`},
		Streams:  [][]string{{"rocm", "roc"}, {"therock"}},
	}
	w.kiln = w.repo("kiln", "")
	w.kiln.Commit(develop, "Start", w.next(), file("door"), file("flue"), file("gauge"), file("shelf"))
	return w
}

func (w *world) repo(name, partOf string) *sample.Repo {
	repo := w.folder.Repo(name)
	w.settings.Repos = append(w.settings.Repos, ingest.Repo{Name: name, URL: repo.Dir(), PartOf: partOf})
	return repo
}

func (w *world) ask(t *testing.T, question string) (rows []string) {
	db, err := store.Create(t.Context(), filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() }) // the folder goes anyway
	_, err = ingest.Sync(t.Context(), db, w.settings, ingest.Options{NoGitHub: true, Now: w.today.AddDate(0, 0, 1)})
	if err == nil {
		err = db.Transact(t.Context(), func(tx *store.Tx) (err error) {
			rows, err = store.Column[string](tx, question)
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// next dates something a day after all that came before.
func (w *world) next() sample.Option {
	w.wait(1)
	return sample.At(w.today.Format(time.DateOnly))
}

func (w *world) wait(days int) { w.today = w.today.AddDate(0, 0, days) }

// add commits a new file to kiln, named for the last word of the title.
func (w *world) add(branch, title string) string { return w.addTo(w.kiln, branch, title) }

func (w *world) addTo(repo *sample.Repo, branch, title string) string {
	return repo.Commit(branch, title, w.next(), file(title[strings.LastIndex(title, " ")+1:]))
}

// release tags a branch of kiln.
func (w *world) release(tag, branch string) { w.kiln.AnnotatedTag(tag, branch, w.next()) }

// file has lines that no other has.
func file(name string) sample.Option { return sample.Write(name+".c", lines(name)) }

func lines(name string) string {
	var text strings.Builder
	for i := range 6 {
		fmt.Fprintf(&text, "int %s_%d = measure_%[1]s(%[2]d);\n", name, i)
	}
	return text.String()
}
