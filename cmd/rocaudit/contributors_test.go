package main

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// withContributors has two components. Ada works in both, Bo only helps and imports, and Cy joins late from outside.
func withContributors(t *testing.T) *user {
	u := newUser(t)
	u.configure("[contributors]\nhome = 'corp.example'")
	clr, smi := u.repo("clr"), u.repo("amdsmi")
	change := func(repo *sample.Repo, author, day, path string, lines int, trailer string) {
		repo.Commit("develop", "Change "+path+" on "+day+"\n\n"+trailer, sample.By(author), sample.At(day),
			sample.Append(path, strings.Repeat(day+"\n", lines)))
	}
	change(clr, adaAtWork, "2020-01-01", "src/a.c", 10, "")
	change(clr, adaAtWork, "2020-01-02", "src/a.c", 10, "Co-authored-by: "+boAtWork)
	change(clr, adaAtHome, "2020-01-03", "src/a.c", 10, "")
	change(clr, boAtWork, "2020-02-01", "src/vendor/big.c", 20_000, "")
	clr.Tag("rocm-6.0.0", "develop")
	change(smi, adaAtWork, "2024-01-01", "smi.c", 5, "")
	change(clr, cyElsewhere, "2024-02-01", "src/a.c", 1, "Reviewed-by: "+adaAtWork)
	clr.Commit("develop", "Explain", sample.By(cyElsewhere), sample.At("2024-02-02"),
		sample.Write("docs/a.md", strings.Repeat("text\n", 100)), sample.Append("src/a.c", "// see the docs\n"),
		sample.Write("src/icon.png", "\x00\x01"))
	change(clr, "dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>", "2024-03-01",
		"docs/requirements.txt", 1, "")
	change(clr, "Di Wu <di@mail.example>", "2024-04-01", "docs/a.md", 2, "")
	clr.Tag("rocm-6.1.0", "develop")
	u.run("sync")
	return u
}

type rankedPeople []struct {
	Name                     string
	Changes, Added, Reviewed int
	CoAuthored               int `json:"co_authored"`
	Uncounted                int `json:"changes_with_unknown_lines"`
}

// String gives each as its first name, changes and added lines.
func (people rankedPeople) String() string {
	var all []string
	for _, p := range people {
		all = append(all, fmt.Sprintf("%s %d +%d%s", strings.Fields(p.Name)[0], p.Changes, p.Added,
			strings.Repeat("?", p.Uncounted)))
	}
	return strings.Join(all, ", ")
}

type contributorsData struct {
	Contributors, New, Experts rankedPeople
	Components, Organisations  []struct {
		Name         string
		Contributors rankedPeople
	}
}

func (u *user) contributors(args string) (data contributorsData) {
	u.t.Helper()
	u.decode(&data, strings.Fields("report contributors "+args)...)
	return data
}

func TestContributorsReport(t *testing.T) {
	u := withContributors(t)
	want := `Contributors: since 2020-01-02
══════════════════════════════

Changes               7 by 4 people
Outside corp.example  2 (28.6%); the organisation is unknown for another 1 (14.3%)

Ranking by changes
  Person     Organisation   Changes  Imports  Co-authored  Reviewed  Added  Deleted  First       Last        Components
  ─────────  ─────────────  ───────  ───────  ───────────  ────────  ─────  ───────  ──────────  ──────────  ───────────
  Ada Byron  corp.example         3                               1     25        0  2020-01-02  2024-02-01  clr, amdsmi
  Cy Dunn    other.example        2                                    102        0  2024-02-01  2024-02-02  clr
  Di Wu      unknown              1                                      2        0  2024-04-01  2024-04-01  clr
  Bo Chen    corp.example         1        1            1                0        0  2020-01-02  2020-02-01  clr

New: 3 people
  Person   Organisation   First       Changes  Co-authored  Components
  ───────  ─────────────  ──────────  ───────  ───────────  ──────────
  Cy Dunn  other.example  2024-02-01        2               clr
  Di Wu    unknown        2024-04-01        1               clr
  Bo Chen  corp.example   2020-01-02        1            1  clr

Left
  No regular contributor reached 180 days without a change, as far as the data goes.

By component
  Component  Changes  People  Wrote half  Who
  ─────────  ───────  ──────  ──────────  ──────────────────
  clr              6       4           2  Ada Byron, Cy Dunn
  amdsmi           1       1           1  Ada Byron

Left out: 1 change by bots and agents (--bots). Lines ignore 1 import of a whole tree (--imports).

--details has every row, who works across components and who committed for whom.
`
	if got := u.run("report", "contributors", "--since", "2020-01-02"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	contains(t, u.run("report", "contributors", "--format", "csv"),
		"abyron@corp.example,Ada Byron,abyron@corp.example,,corp.example,false,4,0,0,1,35,0,0,\"clr, "+
			"amdsmi\",2020-01-01T")
	contains(t, u.run("report", "contributors", "--details"), "Across components: 1 person", "clr 3, amdsmi 1")
	contains(t, u.run("report", "contributors", "--week", "2019-W01"), "No change matches.")
}

func TestContributorRankings(t *testing.T) {
	u := withContributors(t)
	for args, want := range map[string]string{
		"":                                       "Ada 4 +35, Cy 2 +102, Di 1 +2, Bo 1 +0",
		"--sort lines --limit 2":                 "Cy 2 +102, Ada 4 +35",
		"--sort lines --limit 2 --imports":       "Bo 1 +20000, Cy 2 +102",
		"--sort co-authored -n 1":                "Bo 1 +0",
		"--sort last --bots -n 2":                "Di 1 +2, dependabot[bot] 1 +1",
		"--exclude docs":                         "Ada 4 +35, Cy 2 +2, Bo 1 +0",
		"--exclude *.md --exclude ./src/vendor/": "Ada 4 +35, Cy 2 +2, Bo 0 +0",
		"--path src":                             "Ada 3 +30, Cy 2 +2, Bo 0 +0",
		"--path docs --exclude *.txt --bots":     "Cy 1 +100, Di 1 +2",
		"--component amdsmi":                     "Ada 1 +5",
		"--release rocm-6.1.0 -c clr":            "Cy 2 +102, Di 1 +2, Ada 0 +0",
	} {
		if got := u.contributors(args).Contributors.String(); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
	for _, c := range []struct {
		story, want string
		got         rankedPeople
	}{
		{"moving to another component is not being new", "", u.contributors("--since 2024-01-01 -c amdsmi").New},
		{"new in a release", "Cy 2 +102, Di 1 +2", u.contributors("--release rocm-6.1.0 -c clr").New},
		{"recent work shows who knows a folder", "Cy 2 +2, Ada 3 +30", u.contributors("--path src").Experts},
		{"by component", "Ada 1 +5", u.contributors("--by component").Components[1].Contributors},
		{"by organisation", "Cy 2 +102", u.contributors("--by org").Organisations[1].Contributors},
	} {
		if c.got.String() != c.want {
			t.Errorf("%s: got %s, want %s", c.story, c.got, c.want)
		}
	}
	contains(t, u.run("report", "contributors", "--by", "org"), "corp.example: 5 changes (62.5%) by 2 people",
		"Unknown organisation: 1 change")
	u.configure("[contributors]\nexclude = ['docs']")
	if got := u.contributors("--exclude smi.c").Contributors.String(); got != "Ada 3 +30, Cy 2 +2, Bo 1 +0" {
		t.Errorf("with configured exclusions: got %s", got)
	}
}

func TestProfile(t *testing.T) {
	u := withContributors(t)
	for _, name := range []string{"Ada Byron", "byron, ada", "ADA@mail.example", "Àda", adaAtWork} {
		contains(t, u.run("report", "contributors", "--author", name),
			"4, and 0 co-authored and 1 reviewed", "2020-01-01 to 2024-02-01", "Change smi.c on 2024-01-01", adaAtHome)
	}
	if bo := u.contributors("--author bo").Contributors[0]; bo.Changes != 1 || bo.CoAuthored != 1 {
		t.Errorf("Bo's profile: %+v", bo)
	}
	contains(t, u.run("report", "contributors", "--author", "@dependabot[bot]"), "Change docs/requirements.txt")
	contains(t, u.run("report", "contributors", "--author", "cy", "--until", "2020-12-31"),
		"Cy Dunn: until 2020-12-31", "No change matches.")
	for args, want := range map[string]string{
		"--author corp.example": "could be 2 people", "--author zed": "is nobody's",
		"--sort size": "choose changes, co-authored",
		"--by team":   "choose org or component", "--limit -1": "negative", "--exclude=": "is empty",
	} {
		u.try(strings.Fields("report contributors "+args)...).exits(2, want)
	}
}

func TestLinesOfAChangeCountOnce(t *testing.T) {
	u := newUser(t)
	old, fork, mono := u.repo("smi"), u.repo("amdsmi"), u.repo("systems")
	shared := old.Commit("develop", "Shared", sample.By(adaAtWork), sample.Write("a.c", "1\n2\n3\n"))
	fork.Branch("develop", shared)
	mono.Commit("develop", "Start", sample.By(cyElsewhere), sample.Write("README", "x\n"))
	mono.Mirror("develop", shared, "projects/smi")
	mono.Commit("develop", "Both", sample.By(boAtWork), sample.Append("projects/smi/a.c", "4\n"),
		sample.Write("projects/amdsmi/b.c", "5\n6\n"))
	lost := old.Commit("develop", "Lost", sample.By(cyElsewhere), sample.Write("lost.c", "7\n"),
		sample.Write("kept.c", "8\n"))
	old.Lose(lost, "lost.c")
	u.run("sync")
	for args, want := range map[string]string{
		"":                  "Cy 2 +1?, Ada 1 +3, Bo 1 +3",
		"--exclude nothing": "Cy 2 +1?, Ada 1 +3, Bo 1 +3",
		"--exclude lost.c":  "Cy 2 +2, Ada 1 +3, Bo 1 +3",
		"--path a.c":        "Ada 1 +3, Bo 1 +1",
	} {
		if got := u.contributors(args).Contributors.String(); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

// TestLeaversAndWhoKnows has Ada write a folder and leave. Bo reformats it, and Cy mends it once with an agent.
func TestLeaversAndWhoKnows(t *testing.T) {
	u := newUser(t)
	clr := u.repo("clr")
	for i := range 6 {
		clr.Commit("develop", fmt.Sprint("Add stage ", i), sample.By(adaAtWork), sample.At("2023-01-10"),
			sample.Append("old/heat.c", fmt.Sprintln("stage", i)))
	}
	clr.Commit("develop", "Move it", sample.By(boAtWork), sample.At("2023-02-01"),
		sample.Rename("old/heat.c", "src/heat.c"))
	tidy := clr.Commit("develop", "Reformat", sample.By(boAtWork), sample.At("2024-01-01"),
		sample.Append("src/heat.c", "\n"), sample.CommittedBy(cyElsewhere))
	clr.Commit("develop", "Mend\n\nCo-authored-by: Claude Opus 9 <noreply@anthropic.com>", sample.By(cyElsewhere),
		sample.At("2024-01-02"), sample.Append("src/heat.c", "mended\n"),
		sample.Write(".git-blame-ignore-revs", "\ufeff# formatting\r\n"+tidy+" # tabs\r\n"))
	u.run("sync")
	words := func(args string) string { return strings.Join(strings.Fields(u.run(strings.Fields(args)...)), " ") }
	contains(t, words("report contributors --quarter 2023-Q3"), "Left: 1 person", "Ada Byron corp.example 2023-01-10 6",
		"clr src 8 75.0% Cy Dunn 1 Ada Byron 6")
	contains(t, words("report contributors --since 2023-08 --details"), "No regular contributor",
		"With an agent 1 of all 2 (50.0%): Claude 1", "Cy Dunn 1 1 Bo Chen 1")
	contains(t, words("report contributors --path src/heat.c"),
		"Ada Byron (left) 3.0 6", "Cy Dunn 1.0 1", "Bo Chen 0.5 1")
	contains(t, words("sql --saved who-knows -p path=src/heat.c -f csv"),
		"Ada Byron,6,2023-01-10,2023-01-10,3.0 Cy Dunn,1,2024-01-02,2024-01-02,1.0 Bo Chen,1,2023-02-01,2023-02-01,0.5")
	contains(t, words("report"), "Top contributors of the data's last twelve months, since 2023-01-03")
	contains(t, words("report changes --limit 1"), "Mend 9 changes. --limit leaves out all but 1 row.")
}
