package main

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// withReports syncs two components and their monorepo. Changes land around 2024-W38, which is September 16 to 22.
func withReports(t *testing.T) (u *user, leak string) {
	u = newUser(t)
	clr, smi, systems := u.repo("clr"), u.repo("rocm_smi_lib"), u.repo("rocm-systems")
	const byGrace = "Grace Example <grace@example.com>"
	clr.Tag("rocm-6.1.0", clr.Commit("develop", "Start", sample.At("2024-09-02"),
		sample.Write("src/queue.c", "start();\n")))
	clr.Branch("release/rocm-rel-6.1", "develop")
	leak = clr.Commit("develop", "SWDEV-100 - Fix a leak\n\nThe memory was never freed.",
		sample.At("2024-09-15 23:59"), sample.Append("src/queue.c", "free();\n"))
	clr.Tag("rocm-6.1.1", clr.Backport("release/rocm-rel-6.1", leak))
	tracer := clr.Commit("develop", "Add a tracer", sample.At("2024-09-16 00:00"), sample.By(byGrace),
		sample.Write("tools/trace [old].c", "one();\ntwo();\n"))
	clr.Tag("rocm-6.2.0", "develop")
	smi.Pick("develop", tracer, sample.At("2024-09-22 23:59"))
	systems.Mirror("develop", tracer, "projects/clr")
	smi.Commit("develop", "SWDEV-100 - Report leaks", sample.At("2024-09-23 00:00"),
		sample.By("dependabot[bot] <bot@example.com>"), sample.Write("src/report.c", "report();\n"))
	systems.Commit("develop", "Move the tracer", sample.At("2024-09-24"),
		sample.Rename("projects/clr/tools", "projects/clr/debug"))
	systems.Commit("develop", "Add a profiler", sample.At("2024-09-25"),
		sample.Write("projects/rocprofiler/main.c", "main();\n"))
	clr.Branch("topic", "develop")
	clr.Commit("topic", "Try an idea", sample.Write("docs/idea.md", "Idea\n"))
	u.run("sync")
	return u, leak
}

var (
	shortSHAs = regexp.MustCompile(`\b[0-9a-f]{10}\b`)
	syncDay   = regexp.MustCompile(`Synced \S+ \(.*?\)`)
)

// wantText compares a whole output, with its SHAs and the day of the sync masked.
func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got = syncDay.ReplaceAllString(shortSHAs.ReplaceAllString(got, "0123456789"),
		"Synced today"); got != strings.TrimPrefix(want, "\n") {
		t.Errorf("got:\n%s\nwant:%s", got, want)
	}
}

func TestTheOverview(t *testing.T) {
	u, _ := withReports(t)
	wantText(t, u.run("report"), `
Overview
════════

Changes  5 from 8 commits, by 2 people
         not counted: 1 in progress (--stage all)
         1 more in the monorepo's other projects (--component all)
Copies   1 by cherry-pick, 1 by mirror, 1 by patch
Weekly   0 0 0 0 0 0 0 0 1 1 1 2  (2024-W28 to 2024-W39)

Component     Changes  People  Added  Deleted  Newest      Weekly
────────────  ───────  ──────  ─────  ───────  ──────────  ────────────
clr                 4       2      4        0  2024-09-24  ▁▁▁▁▁▁▁▁████
rocm_smi_lib        2       1      3        0  2024-09-23  ▁▁▁▁▁▁▁▁▁▁██
rocm-systems        0       0      0        0  none        ▁▁▁▁▁▁▁▁▁▁▁▁

Top contributors of the data's last twelve months, since 2023-09-25
  Person         Changes  Newest      Components
  ─────────────  ───────  ──────────  ─────────────────
  Ada Example          3  2024-09-24  clr
  Grace Example        1  2024-09-22  clr, rocm_smi_lib

Across components: 1 change and 1 ticket, newest first
  Change or ticket  Components         Title
  ────────────────  ─────────────────  ───────────────────────
  0123456789        clr, rocm_smi_lib  Add a tracer
  SWDEV-100         clr, rocm_smi_lib  Report leaks and 1 more

Synced today; the newest commit is from 2024-09-25.
`)
	wantText(t, u.run("report", "--format", "csv"), `
component,changes,contributors,added,deleted,changes_with_unknown_lines,newest_change,includes_upstream
clr,4,2,4,0,0,2024-09-24T12:00:00Z,false
rocm_smi_lib,2,1,3,0,0,2024-09-23T00:00:00Z,false
rocm-systems,0,0,0,0,0,,false
`)
	contains(t, u.run("report", "--format", "md"), "# Overview\n", "| **clr** ")
	contains(t, u.run("report", "--since", "2025-01-01"), "No change matches.")

	var data struct {
		Schema, Commits, Changes, Contributors int
		Elsewhere                              int `json:"changes_in_other_projects"`
	}
	u.decode(&data, "report")
	if got := []int{
		data.Schema, data.Commits, data.Changes, data.Contributors, data.Elsewhere,
	}; !slices.Equal(got, []int{1, 8, 5, 2, 1}) {
		t.Errorf("the JSON has %+v", data)
	}
}

func TestTheOverviewTitlesATicketByAChangeThatItCounts(t *testing.T) {
	u := newUser(t)
	clr, smi := u.repo("clr"), u.repo("amdsmi")
	clr.Commit("develop", "SWDEV-100 - Fix a leak", sample.At("2024-09-16"), sample.Write("a.c", "a\n"))
	smi.Commit("develop", "SWDEV-100 - Report leaks", sample.At("2024-09-17"), sample.Write("b.c", "b\n"))
	smi.Commit("develop", "SWDEV-100 - Test for leaks", sample.At("2024-10-01"), sample.Write("c.c", "c\n"))
	u.run("sync")
	contains(t, u.run("report", "--week", "2024-W38"), "Report leaks and 1 more")
}

func TestAForksCountsAreLabelledWhileItsUpstreamIsUnread(t *testing.T) {
	u := newUser(t)
	fork := u.folder.Repo("rccl")
	fork.Commit("develop", "Start", sample.At("2024-09-16"), sample.Write("a.c", "a\n"))
	u.write(u.config, fmt.Sprintf("[[repo]]\nname = 'rccl'\nurl = '%s'\nupstream = '%s'\n"+
		"[[repo]]\nname = 'absent'\nurl = '%[2]s-too'\nupstream = '%[2]s'\n", fork.Dir(), u.path("away")))
	u.try("sync")
	const label = "The counts for rccl include its upstream's work"
	for command, want := range map[string]string{
		"report": label, "report changes": label, "contributors": label, "people": label,
		"report -f csv": ",true\n", "contributors -f csv": ",true\n", "report --week 2023-W01": "No change matches.\n",
	} {
		contains(t, u.try(strings.Fields(command)...).exits(0).stdout, want)
	}
}

func TestChangesInEachFormat(t *testing.T) {
	u, leak := withReports(t)
	wantText(t, u.run("report", "changes"), `
Changes
═══════

Landed       Commit      Component     Release                Author           Lines  Title
───────────  ──────────  ────────────  ─────────────────────  ───────────────  ─────  ───────────────
2024-09-24   0123456789  clr           unreleased             Ada Example      +0 -0  Move the tracer
2024-09-23   0123456789  rocm_smi_lib  unreleased             dependabot[bot]  +1 -0  Report leaks
2024-09-22   0123456789  rocm_smi_lib  unreleased             Grace Example    +2 -0  Add a tracer
2024-09-16   0123456789  clr           rocm-6.2.0             Grace Example    +2 -0  Add a tracer
2024-09-15   0123456789  clr           rocm-6.1.1             Ada Example      +1 -0  Fix a leak
2024-09-02   0123456789  clr           rocm-6.1.0 or earlier  Ada Example      +1 -0  Start
in-progress  0123456789  clr           unreleased             Ada Example      +1 -0  Try an idea

6 changes in 7 rows: a change is listed once for each of its components.
`)
	only := []string{"report", "changes", "--grep", "freed", "--format"}
	contains(t, u.run(append(only, "md")...), "# Changes: mentioning freed\n",
		"\n| 2024-09-15 | `"+leak[:10]+"` | clr | rocm-6.1.1 | Ada Example | +1 -0 | Fix a leak |\n\n1 change.\n")
	wantText(t, strings.ReplaceAll(u.run(append(only, "csv")...), leak, "LEAK"), `
change_key,sha,component,title,category,reverted,hidden,author,`+
		`landed_at,tickets,added,deleted,copies,status,first_release,stage
LEAK,LEAK,clr,Fix a leak,fixed,false,false,Ada Example,2024-09-15T23:59:00Z,SWDEV-100,1,0,2,shipped,rocm-6.1.1,landed
`)
	wantText(t, strings.ReplaceAll(u.run(append(only, "json")...), leak, "LEAK"), `
{
  "schema": 1,
  "changes": [
    {
      "component": "clr",
      "landed_at": "2024-09-15T23:59:00Z",
      "change_key": "LEAK",
      "title": "Fix a leak",
      "category": "fixed",
      "hidden": false,
      "copies": 2,
      "person_key": "ada@example.com",
      "author": "Ada Example",
      "is_bot": false,
      "sha": "LEAK",
      "added": 1,
      "deleted": 0,
      "stage": "landed",
      "status": "shipped",
      "first_release": "rocm-6.1.1",
      "or_earlier": false,
      "reverted": false,
      "tickets": [
        "SWDEV-100"
      ]
    }
  ],
  "rows_beyond_limit": 0,
  "not_counted": {
    "landed": 0,
    "release_only": 0,
    "squashed": 0,
    "in_progress": 0
  },
  "unread_upstreams": [],
  "moved_pins": [],
  "rolled_back": []
}
`)
}

// listed returns the titles of "report changes", in order.
func (u *user) listed(args ...string) string {
	u.t.Helper()
	var data struct {
		Changes []struct {
			Title    string
			Reverted bool
		}
	}
	u.decode(&data, append([]string{"report", "changes"}, args...)...)
	var titles []string
	for _, change := range data.Changes {
		if change.Reverted {
			change.Title += " (reverted)"
		}
		titles = append(titles, change.Title)
	}
	return strings.Join(titles, "; ")
}

func TestFilters(t *testing.T) {
	u, _ := withReports(t)
	const tracers = "Add a tracer; Add a tracer"
	for args, want := range map[string]string{
		"--week|2024-W38":                              tracers,
		"--week|2024w38|--timezone|utc":                tracers,
		"--since|2024-09-16|--until|2024-9-22":         tracers,
		"--week|2024-W38|--timezone|America/Toronto":   "Report leaks; Add a tracer",
		"--until|2024-09-15":                           "Fix a leak; Start",
		"--since|2024-09-23":                           "Move the tracer; Report leaks",
		"--since|2024-09-24|--component|all":           "Add a profiler; Move the tracer",
		"--component|ROCM-SMI-LIB":                     "Report leaks; Add a tracer",
		"-c|rocprofiler,rocm-systems":                  "Add a profiler",
		"--author|grace@example.com|-c|clr":            "Add a tracer",
		"--path|src|-c|clr":                            "Fix a leak; Start",
		"--path|./src/report.c|--path|docs/":           "Report leaks; Try an idea",
		"--path|sr":                                    "",
		"--path|*.md":                                  "Try an idea",
		"--path|tools/trace [old].c|-c|clr":            "Move the tracer; Add a tracer",
		"--path|projects/clr/debug":                    "Move the tracer; Add a tracer",
		"--grep|LEAK memory":                           "Fix a leak",
		"--grep|leak*":                                 "Report leaks; Fix a leak",
		"--grep|SWDEV-100 - Fix":                       "Fix a leak",
		`--grep|leak OR "tracer`:                       "",
		"--release|rocm-6.1.1":                         "Fix a leak",
		"--release|6.2":                                "Add a tracer",
		"--release|6.1.0..ROCM-6.2.0":                  "Add a tracer; Fix a leak",
		"--release|rocm-6.1.0...rocm-6.2.0|--path|src": "Fix a leak",
		"--release|6.2.0..|-c|clr":                     "Move the tracer",
	} {
		if got := u.listed(strings.Split(args, "|")...); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
	contains(t, u.run("report", "--release", "6.1.0..6.2.0"), "Overview: rocm-6.1.0 to rocm-6.2.0", "2 from 5 commits")
}

func TestWhatIsNewInARelease(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	clr.Tag("roc-2.10.0", clr.Commit("develop", "Start", sample.Write("tests/a.c", "a\n"),
		sample.Write("src/b.c", "b\n"), sample.Write("src/c.c", "c\n")))
	revert := clr.Revert("develop", clr.Commit("develop", "Tune", sample.Append("src/b.c", "tuned\n")),
		sample.Message(`Revert "Tune"`))
	clr.Tag("rocm-6.9.0", revert)
	clr.Tag("rocm-6.10.0", clr.Revert("develop", revert, sample.Message(`Reapply "Tune"`)))
	clr.Tag("rocm-test-09212024", clr.Commit("develop", "Test", sample.Append("tests/a.c", "more\n")))
	clr.Commit("develop", "Fix", sample.Append("src/c.c", "fixed\n"))
	clr.Tag("therock-7.14", clr.Drop("master", "develop", "Release", sample.Remove("tests")))
	clr.Commit("develop", "Wait", sample.Append("src/c.c", "waiting\n"))
	u.run("sync")
	for release, want := range map[string]string{
		"2.10": "Start", "6.9": `Revert "Tune"; Tune (reverted)`, "6.10": `Reapply "Tune"`, "7.14": "Fix",
		"7.14..": "Wait",
	} {
		if got := u.listed("--release", release); got != want {
			t.Errorf("%s: got %q, want %q", release, got, want)
		}
	}
}

func TestWhatWasForcePushedAwayIsNotSearched(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	clr.Commit("develop", "Start")
	clr.Commit("develop", "Draft\n\nChange-Id: "+fixID, sample.Write("a.c", "a\n"))
	u.run("sync")
	clr.Branch("develop", "develop~1")
	clr.Commit("develop", "Fix\n\nChange-Id: "+fixID, sample.Write("a.c", "b\n"))
	u.run("sync")
	if got := u.listed("--grep", "draft"); got != "" {
		t.Errorf("found %q", got)
	}
}

func TestAWrongFilterNamesTheCause(t *testing.T) {
	u, _ := withReports(t)
	for args, words := range map[string]string{
		"--component clear": `unknown component "clear"; ` +
			`the components are clr, rocm_smi_lib, rocm-systems, rocprofiler`,
		"--since 2024-02-30":                    `--since "2024-02-30" is not a day of the calendar`,
		"--until soon":                          "2024-09-16",
		"--since 2024-09-17 --until 2024-09-16": "is after --until",
		"--week 2024-W53":                       "2024 has no week 53",
		"--week 38":                             "write one as 2024-W38",
		"--week 2024-W38 --since 2024-09-16":    "cannot be combined",
		"--timezone Mars/Olympus":               "such as UTC",
		"--author nobody":                       "nobody's name",
		"--release 9.9":                         "the newest are rocm-6.2.0, rocm-6.1.1, rocm-6.1.0",
		"--release ..":                          "names no release",
		"--release rocm-6.2.0..rocm-6.1.0":      "write rocm-6.1.0..rocm-6.2.0",
		"--grep *":                              "no word to look for",
		"--format xml":                          "choose text, md, json, csv or html",
		"--output data/../data/rocaudit.db":     "would overwrite the database",
	} {
		if out := u.try(strings.Fields("report changes "+args)...).exits(2, words).stdout; out != "" {
			t.Errorf("%s printed %q", args, out)
		}
	}
}

func TestCommitTextStaysTextInReports(t *testing.T) {
	u := newUser(t)
	const title = "=1+1 \x1b[31mred\x07 \u202e | <script>alert(1)</script> [a](http://example.com) **bold**"
	u.repo("amdsmi").Pick("develop", u.repo("clr").
		Commit("develop", title, sample.By("+Eve \x1b[2J *x* Hostile <eve@example.com>"), sample.Write("a.c", "a\n")))
	u.run("sync")
	for _, report := range [][]string{{"report"}, {"report", "changes"}} {
		for format, forbidden := range map[string][]string{
			"text": nil, "json": nil, "csv": nil, "html": {"<script>alert"},
			"md": {" <script>", " [a](", "**bold**", "*x*", " | <"},
		} {
			out := u.run(append(report, "--format", format)...)
			for _, text := range append(forbidden, "\x1b", "\x07", "\u202e") {
				if strings.Contains(out, text) {
					t.Errorf("%s as %s has %q", report, format, text)
				}
			}
			if format != "csv" && (!strings.Contains(out, "alert(1)") || !strings.Contains(out, "Hostile")) {
				t.Errorf("%s as %s lacks the title or the name", report, format)
			}
		}
	}
	records, err := csv.NewReader(strings.NewReader(u.run("report", "changes", "--format", "csv"))).ReadAll()
	u.must(err)
	if title, author := records[1][3], records[1][7]; !strings.HasPrefix(title, "'=1+1") ||
		!strings.HasPrefix(author, "'+Eve") {
		t.Errorf("a spreadsheet would run %q or %q", title, author)
	}
}

func TestABackportedRelandIsNewsOnce(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	clr.Tag("rocm-6.0.0", clr.Commit("develop", "Start", sample.Write("queue.c", numbered("queue", 5))))
	clr.Branch("rocm-6.0.x", "develop")
	revert := clr.Revert("develop", clr.Commit("develop", "Tune", sample.Append("queue.c", numbered("tuned", 4))))
	clr.Tag("rocm-6.0.2", clr.Backport("rocm-6.0.x", clr.Revert("develop", revert, sample.Message(`Reapply "Tune"`))))
	clr.Tag("rocm-6.1.0", "develop")
	u.run("sync")
	for release, want := range map[string]string{
		"6.0.2": `Reapply "Tune"`, "6.1.0": `Revert "Tune" (reverted); Tune (reverted)`,
	} {
		if got := u.listed("--release", release); got != want {
			t.Errorf("%s: got %q, want %q", release, got, want)
		}
	}
}
