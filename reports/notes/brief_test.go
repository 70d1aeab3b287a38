package notes

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

func TestNewAndDroppedSupport(t *testing.T) {
	for _, test := range []struct {
		category    model.Category
		title, want string
	}{
		{model.Build, "Add gfx1399 (CDNA9) build support", "+gfx1399"},
		{model.Added, "Navi9 support", "+navi9"},
		{model.Build, "Drop gfx803 from the default targets", "-gfx803"},
		{model.CI, "build(torch) [Release 9.1] Remove pytorch 1.2", "-pytorch 1.2"},
		{model.Build, "Package WSL with the core runtime", "+wsl"},
		{model.Build, "Enable the debugger on Windows", "+debugger on windows"},
		{model.Build, "feat: Add hipKiln to gpu", "+hipkiln"},
		{model.Build, "Remove the fans subtree", "-fans subtree"},
		{model.Added, "Add a faster softmax for long rows on gfx950", ""},
		{model.Added, "Add hipKilnOpen", ""},
		{model.CI, "Add a gfx1399 runner", ""},
		{model.CI, "[ci] Remove the WSL stage", ""},
		{model.Docs, "Add gfx1399", ""},
		{model.Build, "Bump SQLite to 3.50", ""},
	} {
		if got := supportOf(made(test.category, test.title)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.title, got, test.want)
		}
	}
}

func repeated(count int, category model.Category, format string) (changes []*Change) {
	for i := range count {
		changes = append(changes, made(category, fmt.Sprintf(format, i)))
	}
	return changes
}

func TestWhatTheBriefNotesKeep(t *testing.T) {
	crowd := func(changes ...*Change) []*Change {
		return append(repeated(40, model.Added, "Add support for --fan%d"), changes...)
	}
	hang := func(c *Change) { c.Fix = model.Hang }
	for _, test := range []struct {
		story      string
		changes    []*Change
		has, lacks string
	}{
		{"a new GPU, however crowded", crowd(made(model.Build, "Add gfx1399")), "Add gfx1399", "--fan39"},
		{"a wrong result", crowd(made(model.Fixed, "Fix wrong results of sums")), "wrong results", "Smaller"},
		{"a hang that only the body names", crowd(made(model.Fixed, "Fix the order of waits", hang)),
			"(fixes a hang; ", "Smaller"},
		{"no bump of a dependency", crowd(made(model.Build, "Bump SQLite for API support")), "Also", "SQLite"},
		{"something of a busy component", repeated(60, model.Build, "Move target %d"), "- Move target", "Smaller"},
		{"only a count of a quiet one", repeated(2, model.Tests, "Skip case %d"), "Smaller changes: 2 in gpu", "Skip"},
		{"one line for all tuning", repeated(9, model.Optimized, "Retune shape %d"),
			"Kernel tuning (`0123abcdef` and 8 related changes)", "shape 1"},
		{"one line for a series", repeated(4, model.Added, "Fan Curves: Support fan%d"),
			"Fan Curves: Support fan0 (`0123abcdef` and 3 related changes)", "fan1"},
		{"that a symptom was fixed", []*Change{made(model.Fixed, "[fix] Blank screen on resume")},
			"- Fix: Blank screen on resume", "[fix]"},
		{"the rest of a title that ends in a colon", []*Change{made(model.Added, "Add two fan queries:",
			func(c *Change) { c.Gist = []string{"speed", "noise"} })}, "Add two fan queries: speed; noise", "Also"},
	} {
		var text strings.Builder
		if err := render.WriteMarkdown(&text, new(week(test.changes...).briefDocument(Settings{}))); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(text.String(), test.has) || strings.Contains(text.String(), test.lacks) {
			t.Errorf("%s: want %q and no %q in:\n%s", test.story, test.has, test.lacks, &text)
		}
	}
}

func TestAFlagThatSeveralFilesDeclareHasOneLine(t *testing.T) {
	n := week(made(model.Changed, "Spin faster", func(c *Change) {
		for _, file := range []string{"fan.cmake", "pump.cmake"} {
			c.DefaultEdits = append(c.DefaultEdits, query.NotedValue{Name: "SPEED", File: file, From: "1", To: "2"})
		}
	}))
	var text strings.Builder
	if err := render.WriteMarkdown(&text, new(n.briefDocument(Settings{}))); err != nil {
		t.Fatal(err)
	}
	if count := strings.Count(text.String(), "SPEED"); count != 1 {
		t.Errorf("%d lines in:\n%s", count, &text)
	}
}
