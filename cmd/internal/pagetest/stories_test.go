package pagetest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rocaudit/cmd/internal/cli"
	"rocaudit/ingest/source/sample"
)

// database runs commands on one synced database.
type database struct{ flags []string }

func (d database) run(t *testing.T, args ...string) {
	t.Helper()
	if code := cli.Run(append(args, d.flags...)); code != 0 {
		t.Fatalf("rocaudit %q: exit code %d", args, code)
	}
}

// write runs a command into a file, whose ending chooses the format, and returns its path.
func (d database) write(t *testing.T, name string, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	d.run(t, append(args, "--output", path)...)
	return path
}

func (d database) page(t *tab, command string) string {
	t.Helper()
	return d.write(t.T, "the page.html", strings.Fields(command)...)
}

func (d database) output(t *tab, name string, args ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(d.write(t.T, name, args...))
	t.must(err)
	return text
}

// column returns the values of a query that has one column and no spaces.
func (d database) column(t *tab, query string) []string {
	t.Helper()
	return strings.Fields(string(d.output(t, "rows.csv", "sql", query)))[1:]
}

func newDemo(t *testing.T) database {
	cache := t.TempDir()
	database{}.run(t, "demo", "--cache", cache)
	return database{[]string{"--demo", "--cache", cache}}
}

const (
	hostile  = `</script></title><!--<script>console.log(1)</script><img src=x onerror="console.log(2)">&amp;'`
	leak     = "Fix the doorbell leak"
	changeID = "I7777777777abcdef7777777777abcdef77777777"
)

// kiln is a history with a case of each thing that a reader may paste, and more people than a table shows at first.
type kiln struct {
	database
	fix, backport, timer, merge string
}

func newKiln(t *testing.T) kiln {
	home := t.TempDir()
	repo := sample.NewFolder(home, t.Fatal).Repo("kiln")
	k := kiln{database: database{[]string{"--db", filepath.Join(home, "db"), "--config", filepath.Join(home, "toml")}}}
	repo.Commit("develop", hostile, sample.Write("a.c", "a\n"), sample.By(`A "&amp; B <a@example.com>`))
	repo.Branch("release/rocm-rel-6.1", "develop")
	repo.Branch("topic", "develop")
	repo.Tag("rocm-6.1.0", "develop")
	k.fix = repo.Commit("develop", "SWDEV-123 - "+leak+"\n\nFixes https://github.com/example/kiln/issues/18\n\n"+
		"Co-authored-by: Ada Oak <ada@example.com>\nReviewed-by: Ada Oak <ada@example.com>\nChange-Id: "+changeID,
		sample.Write("b.c", "b\n"), sample.By("José Ruiz <jose.ruiz@example.com>"))
	k.backport = repo.Backport("release/rocm-rel-6.1", k.fix)
	repo.Tag("rocm-6.1.1", k.backport)
	k.timer = repo.Commit("topic", "Add a timer (#625)\n\nCo-authored-by: countess <ada@example.com>",
		sample.Write("c.c", "c\n"), sample.By("Ada Oak <ada@example.com>"))
	k.merge = repo.Merge("develop", "topic")
	for i := range 30 {
		name := fmt.Sprintf("Potter%c%c", 'a'+i/26, 'a'+i%26)
		repo.Commit("develop", "Glaze "+name, sample.Write(name, strings.Repeat(name+"\n", 1+50*i)),
			sample.By(fmt.Sprintf("%s von Langer-Doppelname%[1]s <%[1]s@a-long-company-name.example>", name)))
	}
	repo.Tag("rocm-6.2.0", "develop")
	repo.Revert("develop", k.fix)
	settings := fmt.Sprintf("[[repo]]\nname = 'kiln'\nurl = '%s'\n", repo.Dir())
	if err := os.WriteFile(filepath.Join(home, "toml"), []byte(settings), 0o644); err != nil {
		t.Fatal(err)
	}
	k.run(t, "sync")
	return k
}

func TestInABrowser(t *testing.T) {
	browser, demo, k := startBrowser(t), newDemo(t), newKiln(t)
	for name, story := range map[string]func(*tab){
		"the search takes what people paste":     k.searchTakesWhatIsPasted,
		"the address carries the question":       k.addressCarriesTheQuestion,
		"every number leads to its changes":      demo.numbersLeadToTheirChanges,
		"the search narrows by terms":            k.searchNarrows,
		"scrolling changes no choice":            k.scrollingChangesNoChoice,
		"going back keeps the view":              demo.goingBackKeepsTheView,
		"a filter covers lists":                  demo.filterCoversLists,
		"a filter finds what a list hides":       k.filterFindsWhatAListHides,
		"the search gives the first nightly":     demo.searchGivesTheFirstNightly,
		"a copy has every row":                   k.copyHasEveryRow,
		"the page agrees with show":              demo.agreesWithShow,
		"tables sort, filter and page":           k.tablesSortAndFilter,
		"a row keeps the lines that go with it":  demo.rowsKeepTheirLines,
		"a broad table shows every column":       k.broadTableIsWhole,
		"the audit can be narrowed":              demo.auditNarrows,
		"commands can be copied":                 demo.commandsCopy,
		"folds are printed and copied":           demo.foldsPrintAndCopy,
		"text stays text":                        k.textStaysText,
		"the overview reads without a script":    k.readsWithoutScript,
		"every page suits a dark phone and keys": demo.everyPageSuitsEveryReader,
	} {
		t.Run(name, func(t *testing.T) { story(newTab(browser, t)) })
	}
}
