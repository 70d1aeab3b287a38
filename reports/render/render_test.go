package render

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func written(t testing.TB, write func(io.Writer) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func asText(t testing.TB, d *Document, terminal Terminal) string {
	return written(t, func(w io.Writer) error { return WriteText(w, d, terminal) })
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func everyBlock() *Document {
	table := NewTable(Left("Author"), Right("Changes"), Wide("Latest"))
	table.Add(Plain("José"), Count(1204), Plain("Stop the queue from leaking its doorbells"))
	table.Add(Plain("山田"), Count(7))
	var facts Facts
	facts.Add("Status", Good("shipped"))
	facts.Add("Copies", Link(Mono("abc123"), "https://example.com/a (1)"))
	facts.Add("", Mono("def456"))
	d := &Document{Title: "Week 38"}
	d.Add(Paragraph(Line(Plain("Nothing was lost in this week, and "), Strong(Plural(1, "fix", "fixes")),
		Plain(" was backported."))),
		Section("People"), table, List{}, Subsection("Detail"), facts,
		List{
			{Text: Plain("A title that is too long to fit on one line here"),
				Children: List{{Text: Dim("its revert")}}},
		},
		Section("More"), Folded{
			Summary: "1 <hidden>", Blocks: []Block{Code("git cherry-pick -x abc123\n")},
		}, Folded{Summary: "none"},
		Closing(Dim("The end.")))
	return d
}

func TestTextFitsTheTerminal(t *testing.T) {
	same(t, asText(t, everyBlock(), Terminal{Width: 44}), `
Week 38
═══════

Nothing was lost in this week, and 1 fix was
backported.

People
  Author  Changes  Latest
  ──────  ───────  ─────────────────────────
  José      1,204  Stop the queue from leak…
  山田          7

  Detail
    Status  shipped
    Copies  abc123
            def456

    - A title that is too long to fit on one
      line here
      - its revert

More
  1 <hidden>
      git cherry-pick -x abc123

The end.
`)
}

func TestTextForAPipeIsWhole(t *testing.T) {
	got := asText(t, everyBlock(), Terminal{})
	if !strings.Contains(got, "leaking its doorbells\n") || !strings.Contains(got, "on one line here\n") {
		t.Error(got)
	}
}

func TestATableThatCannotFitIsLaidOutAnew(t *testing.T) {
	table := NewTable(Left("Commit"), Left("Component"), Right("Lines"), Wide("Title"))
	table.Add(Plain("0123456789"), Plain("rocprofiler-sdk"), Plain("+12"), Plain("Stop the queue from leaking"))
	d := &Document{Blocks: []Block{table}}
	same(t, asText(t, d, Terminal{Width: 54}), `
Commit      Component        Lines
──────────  ───────────────  ─────
0123456789  rocprofiler-sdk    +12
  Title: Stop the queue from leaking
`)
	same(t, asText(t, d, Terminal{Width: 32}), `
Commit     Component       Lines
────────── ─────────────── ─────
0123456789 rocprofiler-sdk   +12
  Title: Stop the queue from le…
`)
}

func TestColorMovesNothing(t *testing.T) {
	colored := asText(t, everyBlock(), Terminal{Width: 44, Color: true})
	if !strings.Contains(colored, "\x1b[32mshipped\x1b[0m") {
		t.Errorf("%q", colored)
	}
	same(t, regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(colored, ""),
		asText(t, everyBlock(), Terminal{Width: 44}))
}

func TestCharts(t *testing.T) {
	for want, got := range map[string]Text{
		"████": Bar(9, 9, 4), "█▌": Bar(3, 8, 4), "▏": Bar(1, 9999, 4), "": Bar(0, 0, 4),
		"▁▂▅█": Sparkline([]int{0, 1, 50, 100}), "▁▁": Sparkline([]int{0, 0}),
	} {
		same(t, got.String(), want)
	}
}

func TestOnlyWebAddressesAreLinks(t *testing.T) {
	for _, url := range []string{"", "javascript:alert(1)", "/srv/git/clr"} {
		if got := Link(Plain("x"), url); got[0].URL != "" {
			t.Errorf("%q became a link", url)
		}
	}
}

func TestNoFormatPassesControlsOn(t *testing.T) {
	const hostile = "a\x1b[2J\u009b\u202e\u2066\x07\x7f\rb"
	line := Plain(hostile)
	d := &Document{
		Title: hostile, Data: map[string]string{"title": hostile}, Records: Records{Columns: []string{hostile}},
	}
	d.Add(Section(hostile), Paragraph(Link(line, "https://"+hostile)), List{{Text: line}}, Facts{{hostile, line}},
		Folded{hostile, []Block{Code(hostile)}}, Table{[]Column{Left(hostile)}, [][]Text{{line}}})
	asJSON := written(t, func(w io.Writer) error { return WriteJSON(w, d) })
	for _, got := range []string{
		asText(t, d, Terminal{}), asMarkdown(t, d), asJSON,
		written(t, func(w io.Writer) error { return WriteCSV(w, d) }),
	} {
		if strings.ContainsAny(got, "\x1b\u009b\u202e\u2066\x07\x7f\r") || !strings.Contains(got, "[2J") {
			t.Errorf("%q", got)
		}
	}
	var back struct{ Title string }
	if err := json.Unmarshal([]byte(asJSON), &back); err != nil || back.Title != hostile {
		t.Errorf("JSON lost something: %q, %v", back.Title, err)
	}
}

func TestJSONStartsWithItsSchema(t *testing.T) {
	for want, data := range map[string]any{
		"{\n  \"schema\": 1,\n  \"title\": \"a<T>&b\"\n}\n": map[string]string{"title": "a<T>&b"},
		"{\n  \"schema\": 1\n}\n":                           struct{}{},
	} {
		same(t, written(t, func(w io.Writer) error { return WriteJSON(w, &Document{Data: data}) }), want)
	}
	if WriteJSON(io.Discard, &Document{Data: []int{}}) == nil {
		t.Error("an array passed for an object")
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	d := &Document{
		Records: Records{Columns: []string{"=1+1", " @SUM(A1)", "-2+3", "+x", "-12", "a=b", "two\nlines, \"é\"", ""}},
	}
	got, err := csv.NewReader(strings.NewReader(written(t, func(w io.Writer) error { return WriteCSV(w, d) }))).Read()
	if want := []string{
		"'=1+1", "' @SUM(A1)", "'-2+3", "'+x", "-12", "a=b", "two\nlines, \"é\"", "",
	}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func BenchmarkLargeTable(b *testing.B) {
	table := NewTable(Left("SHA"), Left("Author"), Right("Lines"), Wide("Title"))
	for i := range 25000 {
		table.Add(Link(Mono("0123456789"), "https://example.com/c"), Plain("José"), Count(i),
			Plain("[HIP] Stop hip_queue<T> from leaking its doorbells"))
	}
	d := &Document{Blocks: []Block{table}}
	b.Run("text", func(b *testing.B) {
		for b.Loop() {
			asText(b, d, Terminal{Width: 70, Color: true})
		}
	})
	b.Run("markdown", func(b *testing.B) {
		for b.Loop() {
			asMarkdown(b, d)
		}
	})
}
