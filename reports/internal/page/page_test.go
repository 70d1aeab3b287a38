package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"rocaudit/reports/internal/render"
)

const hostile = `</script></title><!--<script>console.log(1)</script><img src=x onerror="console.log(2)">&amp;'`

func sampleIndex() *Index {
	sha := func(start string) string { return start + strings.Repeat("0", 40-len(start)) }
	return &Index{
		Repos:      []Repo{{"alpha", "https://example.com/alpha"}, {"mono", "javascript:console.log(3)"}},
		Components: []Component{{"alpha", []string{"v6.1", "v6.2", "v6.3"}}, {hostile, []string{}}},
		Tags:       []string{"v6.3", "v6.2", "v6.1"},
		People:     []Person{{"José Ruiz", "jruiz"}, {hostile, ""}},
		Changes: []*Change{
			{Title: "Fix the doorbell leak", People: []int{0}, Tickets: []string{"SWDEV-12"},
				ChangeIDs: []string{"I" + sha("77777")},
				Copies:    []Copy{{sha("abc12"), []int{0}, ""}, {sha("def34"), []int{1}, "mirror"}},
				Components: []InComponent{
					{Landed: "2024-03-01", First: "v6.1", Evidence: "copy", InEffect: []Run{{0, 0}},
						Reverted: []Run{{2, 2}}},
				}},
			{Title: hostile, People: []int{1}, Tickets: []string{"SWDEV-123"},
				Copies:     []Copy{{SHA: sha("99999"), Repos: []int{1}}},
				Components: []InComponent{{Status: "unknown"}, {Component: 1, Status: "unreleased"}}},
		},
	}
}

func samplePage(t *testing.T) string {
	people := render.NewTable(render.Left("Release"), render.Right("Changes"), render.Wide("Title"))
	people.Add(render.Plain("v6.10"), render.Count(9), render.Plain("Café"))
	people.Add(render.Plain("v6.9"), render.Count(1200),
		render.Link(render.Plain(hostile), "https://example.com/"+hostile))
	for i := range 60 {
		people.Add(render.Plainf("v7.%d", i), render.Count(10+i))
	}
	d := &render.Document{Title: hostile}
	d.Add(render.Paragraph(render.Strong("62 releases")), render.Section("Releases"), people,
		render.Section(hostile), render.List{{Text: render.Bad(hostile)}}, render.Facts{
			{Label: hostile, Value: render.Mono(hostile)},
		},
		render.Section("More"), render.Folded{Summary: hostile, Blocks: []render.Block{render.Code(hostile)}})
	series := []Series{{Name: "alpha", Values: []int{1, 3}}, {Name: hostile, Values: []int{0, 2}, Rest: true}}
	cells := []GridCell{{Applies: true, Value: 1, Search: "first:alpha@v6.1"}, {}}
	var page strings.Builder
	if err := Write(&page, d, Extras{Index: sampleIndex(), Figures: []Figure{{1234, "changes"}}, Charts: []Chart{
		{Title: hostile, Timeline: &Timeline{
			Unit: "Week", Periods: []string{"W1", "W2"}, Marks: []string{"2024", ""}, Series: series,
		}},
		{Title: "Bars", Caption: hostile, Bars: &Bars{Labels: []string{hostile, "b"}, Series: series}},
		{Title: "Grid", Grid: &Grid{
			Columns: []string{"alpha", hostile}, Rows: []GridRow{{Label: hostile, Cells: cells}},
		}},
	}}); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestInABrowser(t *testing.T) {
	browser, page := startBrowser(t), samplePage(t)
	for name, story := range map[string]func(tab){
		"search": searchFindsChanges, "releases": searchAnswersForARelease, "tables": tablesSortAndFilter,
		"hostile text": textStaysText, "no script": summaryReadsWithoutScript, "phone": fitsADarkPhone,
	} {
		t.Run(name, func(t *testing.T) { story(newTab(browser, t, page)) })
	}
}

func searchFindsChanges(t tab) {
	t.open("")
	for _, query := range []string{
		"DEF34", "https://example.com/mono/commit/def340000", "I77777", "swdev-12", "jose", "jruiz", "leak  Doorbell",
	} {
		t.press("#query", query)
		t.shows("#results h3", "Fix the doorbell leak")
	}
	t.shows("#results dd",
		"first released in v6.1 as a copy · only in v6.1 · landed 2024-03-01", "abc120000000 alpha · original",
		"def340000000 mono · mirror")
	t.shows("#results a", "abc120000000")
	t.press("#query", "swdev")
	t.shows("#found", "2 changes")
	t.press("#query", "leak queue")
	t.shows("#found", "No match among the 2 changes of this page. Merge commits are not listed.")
	t.press(".grid a", kb.Enter)
	t.do(chromedp.WaitVisible(chromedp.CSS("#results h3")))
	t.shows("#results h3", "Fix the doorbell leak")
}

func searchAnswersForARelease(t tab) {
	const verdicts = "#results dd > b"
	t.open("#q=swdev&in=v6.3")
	t.shows(verdicts, "reverted in v6.3", "unknown for v6.3", "has no v6.3")
	t.press("#release", kb.ArrowDown)
	t.shows(verdicts, "not in v6.2", "unknown for v6.2", "has no v6.2")
	t.press("#release", kb.ArrowDown)
	t.shows(verdicts, "in v6.1", "unknown for v6.1", "has no v6.1")
	if got := t.eval("location.hash"); got != "#q=swdev&in=v6.1" {
		t.Errorf("the address ends in %s", got)
	}
}

func tablesSortAndFilter(t tab) {
	const firstTwo = "#section-1 tbody tr:nth-child(-n+2) td:first-child"
	const last = "#section-1 tbody tr:last-child td:first-child"
	t.open("")
	t.shows(last, "v7.22")
	t.press("#section-1 th:nth-child(2) button", kb.Enter)
	t.shows(firstTwo, "v6.9", "v7.59")
	t.do(chromedp.KeyEvent(kb.Enter))
	t.shows(firstTwo, "v6.10", "v7.0")
	t.press("#section-1 th:nth-child(1) button", " ")
	t.shows(firstTwo, "v6.9", "v6.10")
	t.press("#section-1 > button", kb.Enter)
	t.shows(last, "v7.59")
	t.press("#section-1 input", "cafe")
	t.shows(firstTwo, "v6.10")
	t.shows("#section-1 [role=status]", "1 of 62 rows")
}

func textStaysText(t tab) {
	t.open("#q=99999")
	for _, selector := range []string{
		"h1", "#results h3", "#section-1 a", "#section-2 li", "#section-2 dd", "#section-3 summary",
		".bars dt:first-child",
	} {
		t.shows(selector, hostile)
	}
	if got := t.eval("[document.images.length, document.scripts.length, document.title]"); got != "0,2,"+hostile {
		t.Errorf("images, scripts and title: %s", got)
	}
}

func summaryReadsWithoutScript(t tab) {
	_, err := chromedp.Call(t.ctx, emulation.SetScriptExecutionDisabled,
		emulation.SetScriptExecutionDisabledParams{Value: true})
	t.must(err)
	t.open("")
	t.shows("header p, .figures p", "62 releases", "1,234 changes")
	t.shows(".scale span", "5", "4", "3", "2", "1", "0")
	t.shows("#section-1 tbody tr:last-child td:first-child", "v7.59")
	t.shows("input, button")
}

func fitsADarkPhone(t tab) {
	const background = "getComputedStyle(document.body).backgroundColor"
	t.do(chromedp.EmulateViewport(360, 740))
	var colors []string
	for _, scheme := range []string{"light", "dark"} {
		_, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		t.must(err)
		t.open("#q=swdev&in=v6.1")
		colors = append(colors, t.eval(background))
	}
	if overflow := t.eval("document.documentElement.scrollWidth - " +
		"document.documentElement.clientWidth"); overflow != "0" || colors[0] == colors[1] {
		t.Errorf("%s pixels too wide, with backgrounds %s", overflow, colors)
	}
}

func TestTimelineStacksItsSeriesUnderARoundScale(t *testing.T) {
	plot := Timeline{
		Periods: []string{"a", "b"}, Series: []Series{
			{Name: "x", Values: []int{100, 0}}, {Name: "y", Values: []int{30, 4}},
		},
	}
	if got := fmt.Sprint(plot.Scale(), plot.Path(1)); got != "[150 100 50 0]M0.1 -100h.8v-30h-.8zM1.1 0h.8v-4h-.8z" {
		t.Error(got)
	}
	if got := plot.Tip(0); got != "a: 130\ny: 30\nx: 100" {
		t.Error(got)
	}
	if got := (Timeline{}).Scale(); !slices.Equal(got, []int{1, 0}) {
		t.Error(got)
	}
}
