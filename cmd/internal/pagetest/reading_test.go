package pagetest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const firstColumn = "tbody tr td:first-child"

func (k kiln) tablesSortAndFilter(t *tab) {
	const added, first = `th[data-test] button`, "tbody tr:first-child td:first-child"
	t.open(k.page(t, "report contributors --limit 0"), "")
	t.eval(`[...document.querySelectorAll("th")].find(e => e.textContent == "Added").dataset.test = ""`)
	t.is(`document.querySelector("tbody").rows.length`, "25")
	t.press(added, kb.Enter)
	t.is(fmt.Sprintf(`document.querySelector(%q).textContent.split(" ")[0]`, first), "Potterbd") // 1,451 is above 951
	t.press("section > button", " ")
	t.is(`document.querySelector("tbody").rows.length`, "33")
	t.press(".tools input", "jose")
	t.is(`document.querySelector("tbody").textContent.startsWith("José Ruiz")`, "true")
	t.is(`document.querySelector(".tools [role=status]").textContent`, "1 of 33 rows")
	t.press(".tools input", "countess") // another name of Ada's
	t.do(chromedp.Reload())
	t.await(`document.querySelector(".tools input")?.value == "countess"`)
	t.is(`[document.querySelector("td").textContent, document.querySelector("[aria-sort]").textContent]`,
		"Ada Oak,Added")
}

func (d database) rowsKeepTheirLines(t *tab) {
	const pairs = `[...document.querySelectorAll("tr.more")]
		.map(e => e.previousElementSibling.textContent + e.textContent).sort()`
	const inTwoStreams = `SELECT min(change_key) FROM (
		SELECT change_key FROM first_releases GROUP BY change_key, component HAVING count(*) > 1)`
	t.open(d.page(t, "show "+d.column(t, inTwoStreams)[0]), "")
	before := t.eval(pairs)
	for range 2 {
		t.press("table:has(.more) th button", kb.Enter)
		t.is(pairs, before)
	}
	if before == "" {
		t.Error("no row has further lines")
	}
}

// cutOff counts the boxes that are too narrow for what they hold.
const cutOff = `[...document.querySelectorAll("html, .scroll")].filter(e => e.scrollWidth > e.clientWidth).length`

func (k kiln) broadTableIsWhole(t *tab) {
	const a4 = 718 // pixels between the margins
	t.open(k.page(t, "report contributors --limit 0"), "")
	for _, width := range []int64{1920, 1280, 900} {
		t.do(chromedp.EmulateViewport(width, 1080))
		t.eval(`dispatchEvent(new Event("resize"))`) // without waiting for the next frame
		t.is(cutOff, "0")
	}
	t.do(chromedp.EmulateViewport(a4, 1000))
	t.emulate("print")
	t.is(cutOff, "0")
}

func (d database) auditNarrows(t *tab) {
	var audit struct {
		Findings []struct{ ID, Check, Severity, Component string }
	}
	t.must(json.Unmarshal(d.output(t, "audit.json", "audit", "--all"), &audit))
	showsOnly := func(check, severity, component string) {
		t.Helper()
		var want []string
		for _, f := range audit.Findings {
			if strings.HasPrefix(f.Check, check) && strings.HasPrefix(f.Severity, severity) &&
				strings.HasPrefix(f.Component, component) {
				want = append(want, "id: "+f.ID)
			}
		}
		got := t.texts("li[data-check] > ul > li:last-child")
		if slices.Sort(got); len(want) == 0 || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s %s %s: the page has %q, want %q", check, severity, component, got, want)
		}
	}
	page := d.page(t, "audit --all")
	t.open(page, "")
	showsOnly("", "", "")
	t.press("#filter", "error demo-runtime")
	showsOnly("", "error", "demo-runtime")
	t.press(`td a[href="#check=rewritten&severity=error"]`, kb.Enter)
	t.await(`filter.value == ""`)
	showsOnly("rewritten", "error", "")
	t.open(page, "")
	t.press("#component", "demo-g")
	showsOnly("", "", "demo-gauge")
	t.is("location.hash", "#component=demo-gauge")
}

func (d database) commandsCopy(t *tab) {
	t.open(d.page(t, "audit lost --all"), "")
	t.press("button.copy", kb.Enter)
	t.await(`document.activeElement.textContent != "Copy"`)
	if got := t.eval("getSelection()"); !regexp.MustCompile(`^git [\w -]+ [0-9a-f]{10}$`).MatchString(got) {
		t.Errorf("the button took %q", got)
	}
}

func (d database) foldsPrintAndCopy(t *tab) {
	page := d.page(t, "notes --since 2025-01-01")
	t.open(page, "")
	if shown := t.texts("details li"); len(shown) > 0 {
		t.Fatalf("the folds are not closed: %q", shown)
	}
	t.emulate("print")
	folded := t.texts("details li")
	t.emulate("screen")
	t.eval(`getSelection().selectAllChildren(document.body)`)
	t.eval(`document.dispatchEvent(new Event("copy", {bubbles: true}))`)
	if copied := t.eval("getSelection()"); len(folded) == 0 || !strings.Contains(copied, folded[len(folded)-1]) {
		t.Errorf("printed %q, and copied:\n%s", folded, copied)
	}
}

func (k kiln) textStaysText(t *tab) {
	for _, command := range []string{"report changes --grep onerror", "notes --since 2024-01-01"} {
		t.open(k.page(t, command), "#q=onerror")
		t.shows("#results h3", hostile)
		t.is(`[document.images.length, document.scripts.length]`, "0,1")
		t.is(`[...document.querySelectorAll("[id^=section]")].some(e => /<\/?script>/.test(e.textContent))`, "true")
	}
}

func (k kiln) readsWithoutScript(t *tab) {
	off := emulation.SetScriptExecutionDisabledParams{Value: true}
	_, err := chromedp.Call(t.ctx, emulation.SetScriptExecutionDisabled, off)
	t.must(err)
	t.do(chromedp.Navigate("file://" + k.page(t, "report")))
	t.shows(".figures p:first-child", "34 changes")
	t.shows("input, button")
	if people := t.texts("#section-contributors " + firstColumn); len(people) != 33 {
		t.Errorf("the people shown are %q", people)
	}
}

func (d database) everyPageSuitsEveryReader(t *tab) {
	const (
		background = "getComputedStyle(document.body).backgroundColor"
		// Whatever scrolls sideways must take the focus, or keys cannot move it.
		outOfReach = `[...document.querySelectorAll("main *")].filter(e => e.scrollWidth > e.clientWidth + 1
			&& getComputedStyle(e).overflowX == "auto" && e.tabIndex < 0).length`
	)
	t.do(chromedp.EmulateViewport(360, 740))
	for _, command := range []string{
		"report", "report contributors", "notes --release 1.1.0", "audit --all", "show SWDEV-123", "status",
		"api --release 1.1.0", "backport SWDEV-130 SWDEV-128 --onto 1.0",
	} {
		t.emulate("", &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"})
		t.open(d.page(t, command), "#q=swdev&in=1.1.0")
		light := t.eval(background)
		t.emulate("", &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "dark"})
		t.eval(`document.querySelectorAll("details").forEach(e => e.open = true)`)
		got := t.eval(fmt.Sprintf(`JSON.stringify({
			tooWide: document.documentElement.scrollWidth - document.documentElement.clientWidth,
			cutOff: [...document.querySelectorAll(".data")].filter(e => e.scrollWidth > innerWidth).length,
			dark: %s != %q, outOfReach: %s, title: document.title != "rocaudit",
			ages: /just now| ago\b/.test(document.body.innerText)})`, background, light, outOfReach))
		if got != `{"tooWide":0,"cutOff":0,"dark":true,"outOfReach":0,"title":true,"ages":false}` {
			t.Errorf("%s: %s", command, got)
		}
	}
}

func (d database) goingBackKeepsTheView(t *tab) {
	t.open(d.page(t, "audit --all"), "")
	t.press("#filter", "error")
	narrowed := t.texts("#narrow p")
	t.press("nav a:not([hidden])", kb.Enter)
	t.await(`location.hash.includes("at=section-")`)
	t.do(chromedp.Navigate("about:blank"))
	t.eval("history.back()")
	t.await(`globalThis.filter?.value == "error"`)
	t.shows("#narrow p", narrowed...)
}

func (d database) filterCoversLists(t *tab) {
	const innermost = "[id^=section-] li:not(:has(li))"
	t.open(d.page(t, "api --release 1.1.0"), "")
	all := t.texts(innermost)
	name := t.eval(`document.querySelector("li li code").textContent`)
	t.press("#filter", name)
	left := t.texts(innermost)
	if len(left) == 0 || len(left) == len(all) || !strings.Contains(t.texts("li")[0], name) {
		t.Errorf("%q leaves %q", name, left)
	}
}

func (k kiln) copyHasEveryRow(t *tab) {
	t.open(k.page(t, "report contributors"), "")
	t.eval(`getSelection().selectAllChildren(document.querySelector("table"))`)
	t.eval(`document.dispatchEvent(new Event("copy", {bubbles: true}))`)
	t.is(`String(getSelection()).match(/Potter.. von/g).length`, "30")
}

func (k kiln) filterFindsWhatAListHides(t *tab) {
	const table = "#section-by-component"
	t.open(k.page(t, "report contributors"), "")
	hidden := t.eval(`document.querySelector("` + table + ` [data-rest]").dataset.rest.split(", ").at(-1)`)
	t.eval(fmt.Sprintf(`(own => (own.filter.value = %q, own.show()))(tables.find(t => t.table.closest(%q)))`,
		hidden, table))
	if rows := t.texts(table + " tbody tr"); len(rows) != 1 || !strings.Contains(rows[0], hidden) {
		t.Errorf("%q leaves %q", hidden, rows)
	}
}
