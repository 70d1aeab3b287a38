package main

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

type auditFinding struct {
	ID, Check, Severity, Component, SHA, Title, Reason, Next, Waiver string
	Key                                                              string `json:"change_key"`
	Evidence                                                         []string
}

type auditOutput struct {
	Schema           int
	Findings, Waived []auditFinding
	Stale            []struct{ ID string } `json:"stale_waivers"`
}

func (u *user) audit(args ...string) (out auditOutput) {
	u.t.Helper()
	u.decode(&out, append([]string{"audit"}, args...)...)
	return out
}

// wantFindings requires an audit's findings in order, each as "severity component: title".
func (u *user) wantFindings(args string, want ...string) {
	u.t.Helper()
	found := u.audit(strings.Fields(args)...).Findings
	var got []string
	for _, f := range found {
		got = append(got, fmt.Sprintf("%s %s: %s", f.Severity, f.Component, f.Title))
	}
	if !slices.Equal(got, want) {
		u.t.Fatalf("audit %s\n got %q\nwant %q", args, got, want)
	}
}

// routine writes a file whose lines are its own.
func routine(name string) sample.Option {
	return sample.Write("src/"+name+".c", strings.ReplaceAll(
		"int X_run(struct device *device) {\n  int X_size = measure(device);\n  prepare_X(device, X_size);\n"+
			"  return finish_X(device);\n}\n", "X", name))
}

// mend rewrites a line of a routine.
func mend(name string) sample.Option { return mendIn("", name) }

func mendIn(folder, name string) sample.Option {
	return sample.Replace(folder+"src/"+name+".c", "  prepare_"+name+"(device, "+name+"_size);\n", strings.ReplaceAll(
		"  if (X_size < 0) return X_TOO_SMALL;\n  if (X_size > LIMIT) return X_TOO_LARGE;\n"+
			"  prepare_X_checked(device, X_size);\n", "X", name))
}

// started is a component with some routines on its mainline, and the branch rocm-1.0.x.
func started(u *user, name string, routines ...string) *sample.Repo {
	r := u.repo(name)
	for _, each := range routines {
		r.Commit("develop", "Add "+each, routine(each))
	}
	r.Branch("rocm-1.0.x", "develop")
	return r
}

const strandedID = "I0123456789abcdef0123456789abcdef01234567"

// strandedFixes is two series, each with a fix on its branch alone.
func strandedFixes(u *user) (r *sample.Repo, older, newer string) {
	r = started(u, "clr", "queue", "event")
	older = r.Commit("rocm-1.0.x", "Fix the queue", mend("queue"), sample.At("2024-02-01"))
	r.Tag("rocm-1.0.0", "develop")
	r.Commit("develop", "Add a pool", routine("pool"))
	r.Branch("rocm-1.1.x", "develop")
	r.Tag("rocm-1.1.0", "develop")
	newer = r.Commit("rocm-1.1.x", "Fix <b>events</b> | *all*, \"now\"\n\nChange-Id: "+strandedID, mend("event"),
		sample.At("2024-06-01"))
	u.run("sync")
	return r, older, newer
}

const (
	olderStranded = "error clr: Fix the queue"
	newerStranded = `error clr: Fix <b>events</b> | *all*, "now"`
)

func waiving(ids ...string) (settings string) {
	for _, id := range ids {
		settings += fmt.Sprintf("[[audit.waive]]\nid = %q\nreason = \"Only the branch needs it.\"\n", id)
	}
	return settings
}

func TestAuditScope(t *testing.T) {
	u := newUser(t)
	started(u, "other", "timer")
	strandedFixes(u)
	for args, want := range map[string][]string{
		"":                       {newerStranded},
		"--all":                  {newerStranded, olderStranded},
		"--release 1.0.0":        {olderStranded},
		"--release 1.0.0..1.1.0": {newerStranded},
		"--release 1.0.0..":      {newerStranded, olderStranded},
		"--branch rocm-1.0.x":    {olderStranded},
		"--since 2024-02-01":     {newerStranded, olderStranded},
		"--since 2024-02-02":     {newerStranded},
		"--all -c other":         nil,
	} {
		u.wantFindings("forward-port "+args, want...)
	}
}

func TestAuditWaivers(t *testing.T) {
	u := newUser(t)
	_, older, newer := strandedFixes(u)
	for _, id := range []string{
		u.audit().Findings[0].ID, "forward-port:CLR:" + strings.ToUpper(newer), "forward-port:clr:" + strandedID,
		"forward-port:clr", "forward-port",
	} {
		u.configure(waiving(id))
		if out := u.audit("--strict"); len(out.Findings) != 0 || len(out.Stale) != 0 || len(out.Waived) != 1 ||
			out.Waived[0].Waiver != "Only the branch needs it." {
			t.Errorf("waiving %s gives %+v", id, out)
		}
	}
	contains(t, u.run("audit"), "No findings, and 1 waived")
	contains(t, u.run("audit", "forward-port"), "Only the branch needs it.")

	// The first covers a finding outside the scope, and so is not stale.
	stale := []string{"lost:clr:" + newer[:10], "forward-port:clr:0123abcd45", "forward-port:gone"}
	u.configure(waiving(append([]string{"forward-port:clr:" + older[:7]}, stale...)...))
	var named []string
	for _, w := range u.audit().Stale {
		named = append(named, w.ID)
	}
	if !slices.Equal(named, stale) {
		t.Errorf("the stale waivers are %q, want %q", named, stale)
	}
	contains(t, u.run("audit"), "Stale waivers", stale[0])
	u.wantFindings("", newerStranded)
	if out := u.audit("backport"); len(out.Stale) != 0 {
		t.Errorf("checks that did not run have stale waivers: %+v", out.Stale)
	}
}

func TestAuditIDsOutlastAChangeOfKey(t *testing.T) {
	u := newUser(t)
	r, _, newer := strandedFixes(u)
	before := u.audit().Findings[0]
	r.Branch("draft", "develop")
	earlier := r.Pick("draft", newer, sample.At("2024-05-01"))
	u.run("sync")
	if after := u.audit().Findings[0]; before.Key != newer || after.Key != earlier || after.ID != before.ID ||
		after.SHA != newer {
		t.Errorf("before: %+v\nafter: %+v", before, after)
	}
	for _, sha := range []string{newer, earlier} {
		u.configure(waiving("forward-port:clr:" + sha[:10]))
		u.wantFindings("")
	}
}

func TestAuditStrictAndFormats(t *testing.T) {
	u := newUser(t)
	_, _, newer := strandedFixes(u)
	id := "forward-port:clr:" + newer[:10]
	contains(t, u.try("audit", "--strict").exits(3, "not waived: 1").stdout, id)
	u.try("audit", "--strict", "--output", "audit.json").exits(3)
	contains(t, u.run("audit", "lost", "--strict"), "No findings. Looked at 1 release, in clr.")
	contains(t, u.run("audit", "lost", "mirror", "--strict"), "Not checked: mirror needs a component")
	u.try("audit", "mirror", "--strict").exits(1, "nothing could be checked: mirror needs a component")

	summary := u.run("audit")
	if contains(t, summary, "Releases: rocm-1.1.0. Branches: rocm-1.1.x.", "none in 1 release",
		"1 finding."); strings.Contains(summary, "sign-off") || strings.Contains(summary, id) {
		t.Errorf("the summary is too long:\n%s", summary)
	}
	contains(t, u.run("audit", "--details"), id, "git cherry-pick -x")
	for _, format := range []string{"md", "html"} {
		if text := u.run("audit", "--format", format); !strings.Contains(text, id) ||
			strings.Contains(text, "Fix <b>events") {
			t.Errorf("%s lacks the finding, or has its title as markup", format)
		}
	}
	rows, err := csv.NewReader(strings.NewReader(u.run("audit", "--format", "csv"))).ReadAll()
	u.must(err)
	if want := []string{
		id, "forward-port", "error", "clr", newer, newer, strings.TrimPrefix(newerStranded, "error clr: "),
	}; len(rows) != 2 || !slices.Equal(rows[1][:7], want) {
		t.Errorf("the CSV is %q, want one row that starts %q", rows, want)
	}
	contains(t, u.run("audit", "lost", "--format", "json"), `"schema": 1`, `"findings": []`)
}

func TestAuditRefusesWrongInput(t *testing.T) {
	u := newUser(t)
	u.try("audit").exits(1, "sync")
	started(u, "other", "timer")
	strandedFixes(u)
	for args, words := range map[string]string{
		"--branch 1.1 -c other": `other has no branch "1.1", though clr has`,
		"backports":             "did you mean backport?",
		"everything":            "the checks are lost, forward-port",
		"--branch develop":      "develop is a mainline",
		"--release 9.9":         "unknown release",
		"--all --release 1.0.0": "--all takes every release",
		"--severity fatal":      "choose error, warning or note",
		"--since someday":       "not a day",
		"-c nothing":            "unknown component",
	} {
		u.try(append([]string{"audit"}, strings.Fields(args)...)...).exits(2, words)
	}
	for settings, words := range map[string]string{
		"[[audit.waive]]\nid = 'lost:clr:0123abcd'":                        "has no reason",
		waiving("lots:clr"):                                                "did you mean lost?",
		waiving("lost::0123abcd"):                                          "is no finding's id",
		"[[audit.sign_off]]":                                               "requires nothing",
		"[[audit.sign_off]]\nrequire = ['review']":                         "cannot be required",
		"[[audit.sign_off]]\nrequire = ['author']\ncomponents = ['clear']": `unknown component "clear"`,
	} {
		u.configure(settings)
		u.try("audit").exits(1, words)
	}
}

func TestDemoHasACaseOfEachCheck(t *testing.T) {
	u := newUser(t)
	u.env = []string{"ROCAUDIT_DB=", "ROCAUDIT_CONFIG="}
	u.run("demo")
	var checks []string
	for _, f := range u.audit("--demo").Findings {
		checks = append(checks, f.Check)
	}
	if want := strings.Fields("lost forward-port backport reverted copies-differ mirror sibling rewritten " +
		"abi changelog sign-off"); !slices.Equal(slices.Compact(checks), want) {
		t.Errorf("the demo has findings of %q, want %q", checks, want)
	}
}

func TestWhatMergesBroughtAndRewritesLostIsInTheViews(t *testing.T) {
	u := newUser(t)
	r := started(u, "clr", "queue")
	r.Branch("topic", "develop")
	first, second := r.Commit("topic", "Add events", routine("event")), r.Commit("topic", "Add pools", routine("pool"))
	r.Commit("develop", "Add timers", routine("timer"))
	merge := r.Merge("develop", "topic")
	fix := r.Commit("rocm-1.0.x", "Fix the queue", mend("queue"))
	u.run("sync")
	r.Branch("rocm-1.0.x", fix+"~1")
	u.run("sync")
	u.wantRows(`SELECT merge_sha, sha FROM merged_commits JOIN commits USING (sha) ORDER BY subject`,
		merge+"|"+first, merge+"|"+second)
	u.wantRows(`SELECT ref, sha, has_copy FROM lost_commits`, "refs/heads/rocm-1.0.x|"+fix+"|0")
}

func TestAuditTakesCommitsAndWorkingBranches(t *testing.T) {
	u := newUser(t)
	r := started(u, "clr", "queue", "event")
	r.Branch("customer", "develop")
	r.Tag("rocm-1.0.0", r.Commit("rocm-1.0.x", "Fix the queue", mend("queue")))
	fix := r.Commit("develop", "Fix the event", mend("event"))
	r.Commit("develop", "Add a pool", routine("pool"))
	u.run("sync")
	u.wantFindings("lost --release 1.0.0.."+fix[:10], "error clr: Fix the queue")
	u.wantFindings("backport --branch customer", "note clr: Fix the event")
}
