package main

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

var (
	pageTags  = regexp.MustCompile(`(?s)<(?:style|script|svg)\b.*?</(?:style|script|svg)>|<[^>]*>`)
	pageIndex = regexp.MustCompile(`<div id="index" hidden>(.*?)</div>`)
)

// pageWords is what a page says, with single spaces.
func pageWords(page string) string {
	return strings.Join(strings.Fields(pageTags.ReplaceAllString(page, " ")), " ")
}

// searchIndex returns the JSON that a page's search looks through, or "".
func (u *user) searchIndex(page string) string {
	found := pageIndex.FindStringSubmatch(page)
	if found == nil {
		return ""
	}
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(found[1])))
	u.must(err)
	text, err := io.ReadAll(unpacked)
	u.must(err)
	return string(text)
}

func TestThePageChartsWhatHappened(t *testing.T) {
	u := newUser(t)
	queriedHistory(u)
	page := u.run("report", "--format", "html")
	contains(t, pageWords(page),
		"6 changes 7 commits 3 people 2 components 2 await a release",
		"Week alpha beta All 2024-W01 1 0 1 2024-W02 0 0 0", "2024-W13 0 0 0 2024-W14 1 1 2",
		"Month AMD Example All 2024-01 1 0 1 2024-02 2 0 2 2024-03 0 0 0 2024-04 1 1 2",
		"alpha beta alpha 3 1 beta 1 1 Shared changes", "alpha beta alpha 5 0 beta 0 1 Releases",
		"Release alpha rocm-1.1.0 2024-03-01 2 rocm-1.0.0 2024-01-01 1")
	if strings.Contains(page+u.searchIndex(page), "@amd.com") {
		t.Error("the page gives addresses away")
	}
}

func TestAPageSearchesTheChangesOfItsReport(t *testing.T) {
	u := newUser(t)
	queriedHistory(u)
	for command, want := range map[string]string{
		"report --since 2024-04-01":  "Use the fix; Add a flag; ",
		"report changes --author Cy": "Add a flag; ",
		"notes --week 2024-W05":      "Fix a leak; ",
		"audit sibling":              "",
		"report contributors":        "",
		"report --since 2030-01-01":  "",
	} {
		page, got := u.run(strings.Fields(command+" --format html")...), ""
		if found := u.searchIndex(page); found != "" {
			var index struct{ Changes []struct{ T string } }
			u.must(json.Unmarshal([]byte(found), &index))
			for _, change := range index.Changes {
				got += change.T + "; "
			}
		}
		if got != want || !strings.HasSuffix(page, "</html>\n") {
			t.Errorf("%s: searches %q, want %q", command, got, want)
		}
	}
}

func TestAnUnfilteredPageSearchesOtherProjectsAndTellsNamesakesApart(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	clr.Commit("develop", "Start", sample.Write("a.c", "a\n"), sample.By("Bo <b@a.example>"))
	clr.Commit("develop", "Go on", sample.Write("a.c", "b\n"), sample.By("Bo <c@b.example>"))
	u.repo("rocm-systems").Commit("develop", "Add a profiler", sample.Write("projects/prof/main.c", "main();\n"))
	u.run("sync")
	page := u.run("report", "--format", "html")
	contains(t, u.searchIndex(page), "Add a profiler", `"Bo (1)"`, `"Bo (2)"`)
	contains(t, page, "author%3A%22Bo+%282%29%22")
}

func TestAnAuditsPageSearchesItsFindings(t *testing.T) {
	u := newUser(t)
	repo := u.repo("alpha")
	repo.Commit("develop", "Start", sample.Write("a.c", "a\n"))
	repo.Branch("release/rocm-rel-1.0", "develop")
	repo.Tag("rocm-1.0.0", repo.Commit("release/rocm-rel-1.0", "Fix a crash", sample.Write("b.c", "b\n")))
	repo.Tag("rocm-1.1.0", repo.Commit("develop", "Add more", sample.Write("c.c", "c\n")))
	u.run("sync")
	contains(t, u.searchIndex(u.run("audit", "lost", "--format", "html")), `"changes":[{"t":"Fix a crash"`,
		`"summary":"shipped in rocm-1.0.0 or earlier, but not in effect in rocm-1.1.0"`, `"answers":"ny"`)
}

func TestCommitTextIsNoMarkupOnAPage(t *testing.T) {
	u := newUser(t)
	u.repo("alpha").Commit("develop", "Fix </script><img src=x> \u202e", sample.By("A \"&amp; B <a@example.com>"),
		sample.Write("a.c", "a\n"))
	u.run("sync")
	for _, command := range []string{"report", "report changes", "notes --week 2024-W01"} {
		page := u.run(strings.Fields(command + " --format html")...)
		if !strings.Contains(page+u.searchIndex(page), "img src=x") || strings.Contains(page, "<img") ||
			strings.Contains(page, "\u202e") || strings.Count(page, "</script>") != 1 {
			t.Errorf("%s:\n%s", command, pageWords(page))
		}
	}
}
