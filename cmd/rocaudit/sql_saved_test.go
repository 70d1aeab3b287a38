package main

import (
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// queriedHistory is a history whose every figure can be worked out in the head. It returns the SHAs by their names.
func queriedHistory(u *user) map[string]string {
	ann, bob, cy := sample.By("Ann Lee <ann@amd.com>"), sample.By("Bob Ray <bob@amd.com>"),
		sample.By("Cy Orr <cy@example.com>")
	u.configure("[[people.org]]\nname = 'Example'\ndomains = ['example.com']")
	alpha, beta, sha := u.repo("alpha"), u.repo("beta"), map[string]string{}
	sha["start"] = alpha.Commit("develop", "Start", ann, sample.At("2024-01-01"), sample.Write("src/a.c", "1\n2\n3\n"),
		sample.Write("src/b.c", "4\n"))
	alpha.Tag("rocm-1.0.0", "develop")
	alpha.Branch("old", "develop")
	sha["fix"] = alpha.Commit("develop",
		"SWDEV-7 - Fix a leak\n\nIn the doorbell.\n\nReviewed-by: Ann Lee <ann@amd.com>", bob, sample.At("2024-02-01"),
		sample.Append("src/a.c", "fix\n"), sample.Write("NEWS", "fixed\n"))
	sha["try"] = alpha.Commit("develop", "Try a cache", ann, sample.At("2024-02-11"),
		sample.Append("src/b.c", "cache\n"))
	sha["undo"] = alpha.Revert("develop", sha["try"], ann, sample.At("2024-02-14"))
	alpha.AnnotatedTag("rocm-1.1.0", "develop", sample.At("2024-03-01"))
	sha["late"] = alpha.Commit("develop", "Add a flag", cy, sample.At("2024-04-02"), sample.Append("src/a.c", "flag\n"),
		sample.CommittedBy("Ann Lee <ann@amd.com>"))
	sha["backport"] = alpha.Backport("release/rocm-rel-1.1", sha["fix"], sample.At("2024-04-03"),
		sample.Write("src/a.c", "fix\n"))
	sha["use"] = beta.Commit("develop", "SWDEV-7 - Use the fix", bob, sample.At("2024-04-05"),
		sample.Write("b.c", "use\n"))
	u.run("sync")
	return sha
}

func TestEverySavedQueryGivesTheRightAnswer(t *testing.T) {
	u := newUser(t)
	sha := queriedHistory(u)
	var short []string
	for name, full := range sha {
		short = append(short, full, "<"+name+">", full[:10], "<"+name+">")
	}
	answers := map[string][]string{
		"bus-factor":                        {"alpha,5,3,1,Ann Lee", "beta,1,1,1,Bob Ray"},
		"changed-together path=a.c":         {"alpha,NEWS,1,33", "alpha,src/b.c,1,33"},
		"copies sha=" + sha["backport"][:8]: {"<fix>,alpha,2024-02-01,1", "<backport>,alpha,2024-04-03,0"},
		"days-to-release":                   {"alpha,3,16,29,29"},
		"hot-files limit=2":                 {"alpha,src/a.c,3,3", "alpha,src/b.c,3,1"},
		"largest-changes limit=2":           {"<start>,2024-01-01,4,0,Start", "<fix>,2024-02-01,2,0,Fix a leak"},
		"most-reverted-files":               {"alpha,src/b.c,1,3"},
		"newcomers": {"Cy Orr,Example,2024-04-02,1", "Bob Ray,AMD,2024-02-01,2",
			"Ann Lee,AMD,2024-01-01,3"},
		"outside-contributors": {"2024-Q1,0,0,0,4", "2024-Q2,1,1,0,2"},
		"path-history path=src/a.c limit=2": {"<late>,alpha,2024-04-02,,Add a flag",
			"<fix>,alpha,2024-02-01,rocm-1.1.0,Fix a leak"},
		"recent-reverts":         {"<try>,alpha,2024-02-14,3,Try a cache"},
		"release-sizes":          {"alpha,rocm-1.1.0,2024-03-01,2,2", "alpha,rocm-1.0.0,2024-01-01,1,1"},
		"committers":             {"Ann Lee,Cy Orr,1,2024-04-02"},
		"reviewers":              {"Ann Lee,1,2024-02-01"},
		"search words=doorbell":  {"<fix>,2024-02-01,Fix a leak"},
		"shared-tickets":         {`SWDEV-7,2,2024-04-05,"alpha, beta"`},
		"stale-branches days=90": {"alpha,old,2024-01-01,Ann Lee"},
		"ticket ticket=swdev-7": {"<fix>,alpha,2024-02-01,shipped,rocm-1.1.0,Fix a leak",
			"<use>,beta,2024-04-05,unreleased,,Use the fix"},
		"waiting-longest component=ALPHA": {"<late>,alpha,2024-04-02,Add a flag"},
		"who-knows path=src/ since=2024-02": {"Ann Lee,2,2024-02-11,2024-02-14,1.8",
			"Cy Orr,1,2024-04-02,2024-04-02,1.0", "Bob Ray,1,2024-02-01,2024-02-01,0.9"},
	}
	tested := []string{"rewritten-refs"} // below
	for call, want := range answers {
		args := strings.Fields("sql --format csv --saved " + strings.ReplaceAll(call, " ", " --param "))
		tested = append(tested, args[4])
		if got := strings.Split(strings.TrimSpace(strings.NewReplacer(short...).Replace(u.run(args...))),
			"\n")[1:]; !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", call, got, want)
		}
	}
	u.try("sql", "--saved", "hot-files", "-p", "component=gamma").exits(2, "alpha, beta")
	var list struct{ Queries []struct{ Name string } }
	u.decode(&list, "sql", "--list")
	for _, query := range list.Queries {
		if !slices.Contains(tested, query.Name) {
			t.Errorf("%s has no answer here", query.Name)
		}
	}
}

func TestRewrittenRefsLeavesOutOrdinaryPushes(t *testing.T) {
	u, repo := withOneChange(t)
	old := repo.SHA("develop")
	repo.Tag("v1", old)
	u.run("sync")
	moved := repo.Commit("develop", "More", sample.Append("a.c", "b\n"))
	repo.Tag("v1", moved)
	u.run("sync")
	got := strings.Fields(u.run("sql", "--saved", "rewritten-refs", "--format", "csv"))
	if len(got) != 2 || !strings.HasSuffix(got[1], ",alpha,refs/tags/v1,moved,"+old[:10]+","+moved[:10]) {
		t.Error(got)
	}
}
