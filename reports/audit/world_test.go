package audit_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"rocaudit/ingest"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/source/sample"
	"rocaudit/reports/audit"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// world is some repositories and their database.
type world struct {
	t        *testing.T
	folder   *sample.Folder
	db       *store.DB
	settings ingest.Settings
	audit    audit.Settings
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{t: t, folder: sample.NewFolder(t.TempDir(), t.Fatal)}
	w.settings.Releases = release.Settings{
		Tags: []string{`rocm-(.*)`}, Branches: []string{`rocm-(.*)\.x`, `release/rocm-rel-(.*)`},
		OwnTags: []string{`v?([\d.]+)(?:\.post\d)?`}, OwnBranches: []string{`release/v(.*)`},
		Streams: [][]string{{"rocm"}},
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

func (w *world) repo(name string) *sample.Repo {
	repo := w.folder.Repo(name)
	w.settings.Repos = append(w.settings.Repos, ingest.Repo{Name: name, URL: repo.Dir()})
	return repo
}

func (w *world) sync() {
	w.t.Helper()
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	_, err := ingest.Sync(w.t.Context(), w.db, w.settings, ingest.Options{NoGitHub: true, Now: now})
	w.must(err)
}

// configure takes the audit's tables of a configuration.
func (w *world) configure(text string) {
	var file struct{ Audit audit.Settings }
	w.must(toml.Unmarshal([]byte(text), &file))
	w.audit = file.Audit
}

// run takes the words of a command line.
func (w *world) run(args string) (doc *render.Document) {
	w.t.Helper()
	options := audit.Options{Settings: w.audit}
	w.must(toml.Unmarshal([]byte("catch_all = 15\nplaceholder_tickets = ['SWDEV-1']\nprivate_paths = ['rocclr']"),
		&options.Notes))
	for words := strings.Fields(args); len(words) > 0; words = words[1:] {
		value := map[string]*string{
			"--release": &options.Release, "--branch": &options.Branch, "--severity": &options.Severity,
		}[words[0]]
		switch {
		case value != nil:
			*value, words = words[1], words[1:]
		case words[0] == "-c":
			options.Components, words = []string{words[1]}, words[1:]
		case words[0] == "--all":
			options.All = true
		default:
			options.Checks = append(options.Checks, words[0])
		}
	}
	w.must(w.db.Transact(w.t.Context(), func(tx *store.Tx) (err error) {
		doc, _, err = audit.Build(tx, options)
		return err
	}))
	return doc
}

func (w *world) text(args string) string {
	var out bytes.Buffer
	w.must(render.WriteText(&out, w.run(args), render.Terminal{}))
	return out.String()
}

type auditFinding struct {
	ID, Severity, Component, SHA, Title, Reason, Next string
	Key                                               string `json:"change_key"`
	Evidence                                          []string
}

func (w *world) findings(args string) []auditFinding {
	w.t.Helper()
	text, err := json.Marshal(w.run(args).Data)
	w.must(err)
	var result struct{ Findings []auditFinding }
	w.must(json.Unmarshal(text, &result))
	return result.Findings
}

func contains(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("no %q in:\n%s", word, text)
		}
	}
}

// wantFindings requires an audit's findings in order, each as "severity component: title", and returns them.
func (w *world) wantFindings(args string, want ...string) []auditFinding {
	w.t.Helper()
	found := w.findings(args)
	var got []string
	for _, f := range found {
		got = append(got, fmt.Sprintf("%s %s: %s", f.Severity, f.Component, f.Title))
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("audit %s\n got %q\nwant %q", args, got, want)
	}
	return found
}

func (f auditFinding) says(t *testing.T, words ...string) {
	t.Helper()
	contains(t, strings.Join(append([]string{f.Reason, f.Next}, f.Evidence...), "\n"), words...)
}

// routine writes a file whose lines are its own.
func routine(name string) sample.Option {
	return sample.Write("src/"+name+".c", strings.ReplaceAll(
		"int X_run(struct device *device) {\n  int X_size = measure(device);\n  prepare_X(device, X_size);\n"+
			"  return finish_X(device);\n}\n", "X", name))
}

// mend rewrites a line of a routine.
func mend(name string) sample.Option { return mendIn("", name) }

func mendIn(folder, name string) sample.Option {
	return sample.Replace(folder+"src/"+name+".c", "  prepare_"+name+"(device, "+name+"_size);\n", strings.ReplaceAll(
		"  if (X_size < 0) return X_TOO_SMALL;\n  if (X_size > LIMIT) return X_TOO_LARGE;\n"+
			"  prepare_X_checked(device, X_size);\n", "X", name))
}

// started is a component with some routines on its mainline, and the branch rocm-1.0.x.
func started(w *world, name string, routines ...string) *sample.Repo {
	r := w.repo(name)
	for _, each := range routines {
		r.Commit("develop", "Add "+each, routine(each))
	}
	r.Branch("rocm-1.0.x", "develop")
	return r
}
