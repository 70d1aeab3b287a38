package notes

import (
	"hash/crc32"
	"strings"
	"testing"

	"rocaudit/reports/api"
	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// made is a change to one file of code, whose key is its title.
func made(category model.Category, title string, options ...func(*Change)) *Change {
	c := &Change{NotedChange: query.NotedChange{
		Change:  query.Change{Key: title, SHA: "0123abcdef", Component: "gpu", Title: title, Category: category},
		Touched: []query.NotedFile{{Path: "src/fan.c", Class: model.CodeFile}},
	}}
	if category == model.Fixed {
		c.Fix = model.OtherSymptom
	}
	for _, option := range options {
		option(c)
	}
	return c
}

func touching(files ...query.NotedFile) func(*Change) { return func(c *Change) { c.Touched = files } }

func reverting(key string) func(*Change) {
	return func(c *Change) { c.Reverts = []query.NotedRevert{{Key: key}} }
}

func writing(heading model.Category, texts ...string) func(*Change) {
	return func(c *Change) {
		for _, text := range texts {
			entry := query.ChangelogEntry{Text: text, Heading: string(heading), Category: heading}
			entry.Topic = int64(crc32.ChecksumIEEE([]byte(text)))
			c.ChangelogEdits = append(c.ChangelogEdits, query.ChangelogEdit{Entry: entry, Action: model.EntryWritten})
		}
	}
}

// week edits the notes of some changes, which landed in this order.
func week(changes ...*Change) *Notes {
	for i, c := range changes {
		c.Change.LandedAt = query.Moment(i + 1)
	}
	gpu := &Component{Name: "gpu", State: Changed, comparison: &api.Comparison{}}
	n := &Notes{Period: &Period{isShort: true}, Components: []*Component{gpu}, Changes: changes}
	n.edit(Settings{})
	return n
}

func TestWhereAChangeIsListed(t *testing.T) {
	replacedBy := func(key string) func(*Change) { return func(c *Change) { c.ReplacedBy = []string{key} } }
	byScript := func(c *Change) { c.IsByScript, c.Author.IsBot = true, true }
	for _, test := range []struct {
		story   string
		changes []*Change
		want    string
	}{
		{"a change and its revert cancel out",
			[]*Change{made(model.Added, "a"), made(model.Changed, "b", reverting("a"))}, "cancelled cancelled"},
		{"a revert of something older stands", []*Change{made(model.Changed, "b", reverting("a"))}, "listed"},
		{"a revert of the revert leaves the first change", []*Change{
			made(model.Added, "a"), made(model.Changed, "b", reverting("a")), made(model.Added, "c", reverting("b")),
		}, "listed cancelled cancelled"},
		{"a re-land stands in for the first attempt", []*Change{
			made(model.Added, "a"), made(model.Added, "b", func(c *Change) { c.Redoes = []string{"a"} }),
		}, "cancelled listed"},
		{"the last of three values holds", []*Change{
			made(model.Changed, "a", replacedBy("b")), made(model.Changed, "b", replacedBy("c")),
			made(model.Changed, "c"),
		}, "superseded superseded listed"},
		{"an edit holds if what replaced it was reverted", []*Change{
			made(model.Changed, "a", replacedBy("b")), made(model.Changed, "b"),
			made(model.Changed, "c", reverting("b")),
		}, "listed cancelled cancelled"},
		{"or came after the notes", []*Change{made(model.Changed, "a", replacedBy("b"))}, "listed"},
		{"a version and a script's work are routine",
			[]*Change{made(model.Version, "a"), made(model.Fixed, "b", byScript)}, "routine routine"},
		{"unless the script carried in a person's work", []*Change{made(model.Fixed, "a", byScript, func(c *Change) {
			c.CoAuthors = []query.NotedPerson{{Name: "Ada"}}
		})}, "listed"},
		{"a coding agent's work is listed",
			[]*Change{made(model.Fixed, "a", func(c *Change) { c.Author.IsBot = true })}, "listed"},
	} {
		got := lists.Map(week(test.changes...).Changes, func(c *Change) string { return string(c.Listing) })
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %v, want %s", test.story, got, test.want)
		}
	}
}

func TestWhoGetsTheCreditForAnEntry(t *testing.T) {
	const entry = "Speeds are shown for each fan curve"
	changelog := query.NotedFile{Path: "CHANGELOG.md", Class: model.ChangelogFile}
	for _, test := range []struct {
		story   string
		changes []*Change
		want    string // the keys, or "earlier"
	}{
		{"the change that wrote it with its work", []*Change{made(model.Added, "Fans", writing(model.Added, entry))},
			"Fans"},
		{"not a version bump that wrote it down", []*Change{
			made(model.Added, "Speeds shown for each curve"), made(model.Version, "Bump", writing(model.Added, entry)),
		}, "Speeds shown for each curve"},
		{"nobody, where the work is only likely", []*Change{
			made(model.Added, "Print fan speeds"),
			made(model.Docs, "Update", touching(changelog), writing(model.Added, entry)),
		}, ""},
		{"a changelog that catches up is no news", []*Change{
			made(model.Added, "Add pumps"),
			made(model.Docs, "Update", touching(changelog), writing(model.Added, entry)),
		}, "earlier"},
		{"nor is it beside a small fix",
			[]*Change{made(model.Fixed, "Fix a hang", writing(model.Added, entry, "Pumps", "Valves"))}, "earlier"},
		{"a known issue needs no work", []*Change{made(model.Docs, "Update", writing("known issues", entry))}, ""},
	} {
		first := week(test.changes...).Components[0].Changelog[0]
		got := strings.Join(first.Keys, ", ")
		if first.Earlier {
			got += "earlier"
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}

func TestPinsAndDefaultsGoFromTheirFirstValueToTheirLast(t *testing.T) {
	bump := func(path, from, to string) *Change {
		return made(model.Build, path+to, touching(query.NotedFile{Path: path, OldPin: from, NewPin: to}))
	}
	set := func(name, from, to string) *Change {
		return made(model.Changed, name+to, func(c *Change) {
			c.DefaultEdits = []query.NotedValue{{Name: name, From: from, To: to}}
		})
	}
	gpu := week(bump("llvm", "a", "b"), bump("fmt", "x", "y"), bump("llvm", "b", "c"), bump("fmt", "y", "x"),
		set("POOL", "32", "4096"), set("POOL", "4096", "64"), set("FANS", "1", "2"), set("FANS", "2", "1"),
		set("NEW", "", "1")).Components[0]
	if len(gpu.Pins) != 1 || gpu.Pins[0].text().String() != "llvm moved from a to c (2 bumps)" ||
		len(gpu.Routine) != 4 {
		t.Errorf("pins: %v", gpu.Pins)
	}
	if len(gpu.Defaults) != 1 || gpu.Defaults[0].text().String() != "POOL went from 32 to 64" {
		t.Errorf("defaults: %v", gpu.Defaults)
	}
}
