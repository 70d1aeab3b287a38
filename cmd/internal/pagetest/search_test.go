package pagetest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (k kiln) searchTakesWhatIsPasted(t *tab) {
	t.open(k.page(t, "report"), "")
	for query, want := range map[string][]string{
		strings.ToUpper(k.fix[:6]):                          {leak},
		k.backport:                                          {leak},
		"commit " + k.fix[:8]:                               {leak},
		"(cherry picked from commit " + k.fix + ")":         {leak},
		k.fix[:10] + " An older title":                      {leak},
		"https://example.com/kiln/commit/" + k.fix + "?w=1": {leak},
		"example.com/kiln/commit/" + k.fix[:12]:             {leak},
		"github.com/example/kiln/issues/18":                 {leak},
		"Change-Id: " + changeID:                            {leak},
		changeID[:6]:                                        {leak},
		"SWDEV-123: ruiz":                                   {leak},
		"[swdev 123] ":                                      {leak},
		"jose  Doorbell":                                    {leak},
		k.merge[:9]:                                         {"Add a timer"},
		"Add a timer (#625)":                                {"Add a timer"},
		"kiln#625":                                          {"Add a timer"},
		"https://github.com/example/kiln/pull/625/files":    {"Add a timer"},
		k.fix[:9] + ", " + k.timer[:9]:                      {"Add a timer", leak},
		k.fix[:9] + " Fix it " + k.timer[:9] + " Add it":    {"Add a timer", leak},
		"SWDEV-12":                                          nil,
		"leak timer":                                        nil,
	} {
		t.eval(fmt.Sprintf(`query.value = %q, query.form.dispatchEvent(new Event("input"))`, query))
		isRevert := func(title string) bool { return strings.HasPrefix(title, "Revert") }
		if got := slices.DeleteFunc(t.texts("#results h3"), isRevert); !slices.Equal(got, want) {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
	t.press("#query", "nonesuch")
	t.shows("#found", "No match among the 34 changes of this page.")
	t.press(`.grid td a[href*="6.1.1"]`, kb.Enter)
	t.await(`results.children.length > 0`)
	t.shows("#results h3", leak)
	t.shows("#results dd",
		"shipped in rocm-6.1.1, but since reverted on the mainline · by copy · in effect in rocm-6.1.1 to rocm-6.2.0"+
			" · landed 2024-01-01",
		k.fix[:12]+" kiln · original", k.backport[:12]+" kiln · change-id")
}

func (k kiln) addressCarriesTheQuestion(t *tab) {
	const answers = "#results dd > b"
	page := k.page(t, "report")
	for name, want := range map[string]string{
		"rocm-6.1.0": "not in rocm-6.1.0", "6.1.1": "in rocm-6.1.1",
		"v6.2": "in rocm-6.2.0", "ROCM-6.2": "in rocm-6.2.0",
	} {
		t.open(page, "#q="+k.fix+"&in="+name)
		t.shows(answers, want)
	}
	t.open(page, "#q="+k.fix+"&in=9.9")
	t.shows("#found", "1 change This page knows no release 9.9.")

	t.press("#release", kb.ArrowDown)
	t.press("#query", "timer") // the reader stays in the field
	t.is("location.hash", "#q=timer&in=rocm-6.2.0")
	t.do(chromedp.Reload())
	t.await(`results.children.length > 0`)
	t.shows("#results h3, "+answers, "Add a timer", "in rocm-6.2.0")
}

type shown struct {
	Answers []struct{ Answer string }
	Changes []struct {
		Key      string `json:"change_key"`
		Releases []struct{ Release struct{ Holds string } }
	}
}

func (d database) show(t *tab, args ...string) (answer shown) {
	t.must(json.Unmarshal(d.output(t, "show.json", append([]string{"show"}, args...)...), &answer))
	return answer
}

// squashName is what show adds before the status of a squashed change. The page gives its stage.
var squashName = regexp.MustCompile(`squashed into \w+, `)

// agreesWithShow asks both of them about every change in every release.
func (d database) agreesWithShow(t *tab) {
	keys, tags := d.column(t, "SELECT change_key FROM changes"), d.column(t, "SELECT DISTINCT tag FROM releases")
	words := map[string]string{
		"yes": "in", "no": "not in", "reverted": "reverted in", "unknown": "unknown for", "untagged": "has no",
	}
	// ask describes the elements that the search shows for each key.
	ask := func(tag, selector, describe string) []string {
		return strings.Split(t.eval(fmt.Sprintf(`%q.split(" ").map(key => {
			query.value = key, release.value = %q, query.form.oninput();
			return [...results.querySelectorAll(%q)].map(e => %s).join("; ");
		}).join("\n")`, strings.Join(keys, " "), tag, selector, describe)), "\n")
	}
	t.open(d.page(t, "report --component all"), "")
	t.eval(`history.replaceState = () => {}`) // a browser limits how often the address may change
	seen := map[string]bool{}
	for _, tag := range tags {
		answers := ask(tag, "dd > b", "e.textContent")
		for _, change := range d.show(t, append(keys, "--release", tag)...).Changes {
			var want []string
			for _, in := range change.Releases {
				want, seen[in.Release.Holds] = append(want, words[in.Release.Holds]+" "+tag), true
			}
			if got := answers[slices.Index(keys, change.Key)]; got != strings.Join(want, "; ") {
				t.Errorf("of %s the page says %q, and show %q", change.Key, got, want)
			}
		}
	}
	if !seen["yes"] || !seen["no"] || !seen["reverted"] || !seen["untagged"] {
		t.Errorf("the demo gave only these answers: %v", seen)
	}
	summaries := ask("", "dd > span", "`${e.textContent} (${e.parentElement.previousElementSibling.textContent})`")
	for i, answer := range d.show(t, keys...).Answers {
		got := summaries[i]
		status, _, _ := strings.Cut(squashName.ReplaceAllString(answer.Answer, "")+" ", "). ") // builds follow
		if !strings.HasSuffix(status+")", ": "+got) {
			t.Errorf("the page says %q, and show %q", got, answer.Answer)
		}
	}
}

func (k kiln) searchNarrows(t *tab) {
	t.open(k.page(t, "report"), "")
	for query, want := range map[string][]string{
		"author:jose":                            {leak},
		`author:"Ada Oak" component:kiln add`:    {"Add a timer"},
		"author:countess 2024-W01 add":           {"Add a timer"},
		"timer 2024-01 since:2024 until:2024-Q1": {"Add a timer"},
		"timer 2023-12-01..2024-01-31":           {"Add a timer"},
		"release:6.1.1":                          {leak},
		"timer 2024-W02":                         nil,
		"timer component:oven":                   nil,
		"timer is:in-progress":                   nil,
	} {
		t.eval(fmt.Sprintf(`query.value = %q, query.form.oninput()`, query))
		if got := t.texts("#results h3"); !slices.Equal(got, want) {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

// numbersLeadToTheirChanges follows each link that is a count of changes, and then a bar.
func (d database) numbersLeadToTheirChanges(t *tab) {
	const links = `[...document.querySelectorAll(":is(.figures p:is(:first-child, :last-child), td) a[href^='#q=']")]
		.filter(a => /^[\d,]+( |$)/.test(a.textContent) && !a.closest("#section-contributors-over-time"))`
	t.open(d.page(t, "report"), "")
	t.eval(`history.replaceState = () => {}`)
	t.is(links+`.length > 30`, "true")
	t.is(links+`.filter(a => {
		query.value = new URLSearchParams(a.hash.slice(1)).get("q"), query.form.oninput();
		return (parseInt(found.textContent) || 0) != parseInt(a.textContent);
	}).map(a => a.hash)`, "")
	t.eval(`document.querySelector("svg a:last-of-type rect").dispatchEvent(new MouseEvent("click", {bubbles: true}))`)
	t.await(`query.value.startsWith("landed:")`)
	t.is(`found.textContent.split(" ")[0]`,
		t.eval(`document.querySelector("svg a:last-of-type").textContent.split(/\s/)[1]`))
}

func (k kiln) scrollingChangesNoChoice(t *tab) {
	t.open(k.page(t, "report"), "#q=glaze")
	t.press("#release", "rocm-6.1.1")
	t.do(chromedp.KeyEvent(kb.ArrowDown + kb.PageDown + kb.ArrowUp + kb.End))
	t.is(`[release.value, scrollY > innerHeight]`, "rocm-6.1.1,true")
}

func (d database) searchGivesTheFirstNightly(t *tab) {
	first := d.column(t, "SELECT change_key || ',' || nightly FROM first_builds WHERE nightly IS NOT NULL ORDER BY 1")
	key, day, _ := strings.Cut(strings.Trim(first[0], `"`), ",")
	t.open(d.page(t, "report"), "#q="+key)
	nightly := regexp.MustCompile(`first nightly \S*` + strings.ReplaceAll(day, "-", "-?"))
	if got := t.eval("results.textContent"); !nightly.MatchString(got) {
		t.Errorf("no nightly of %s in %q", day, got)
	}
}
