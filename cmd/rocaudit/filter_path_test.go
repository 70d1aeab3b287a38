package main

import (
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// titlesOf returns, sorted, the titles that "report changes" lists.
func (u *user) titlesOf(args ...string) string {
	u.t.Helper()
	var data struct{ Changes []struct{ Title string } }
	u.decode(&data, append([]string{"report", "changes"}, args...)...)
	var titles []string
	for _, change := range data.Changes {
		titles = append(titles, change.Title)
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(titles))), " ")
}

// withMoves has a file that is moved twice, and others that take or share its names. The titles are one word each.
func withMoves(t *testing.T) *user {
	u := newUser(t)
	clr, smi, mono := u.repo("clr"), u.repo("amdsmi"), u.repo("systems")
	text := func(word string) string { return strings.Repeat("int "+word+";\n", 10) }
	mono.Commit("develop", "Monorepo", sample.Write("README", "x\n"))
	for _, commit := range []string{
		clr.Commit("develop", "Add", sample.By(boAtWork), sample.Write("fmm.c", text("fmm"))),
		clr.Commit("develop", "Build", sample.Write("Makefile", "all:\n")),
		clr.Commit("develop", "Move", sample.Rename("fmm.c", "src/memory.c")),
		clr.Commit("develop", "Tune", sample.By(cyElsewhere), sample.Append("src/memory.c", "int tuned;\n")),
		clr.Commit("develop", "Nest", sample.Rename("src", "thunk/src")),
		clr.Commit("develop", "Reuse", sample.Write("src/memory.c", text("other"))),
		clr.Commit("develop", "Subbuild", sample.Write("thunk/Makefile", "thunk:\n")),
	} {
		mono.Mirror("develop", commit, "projects/clr")
	}
	mono.Commit("develop", "Rename", sample.Rename("projects/clr/thunk/src/memory.c", "projects/clr/thunk/src/fmm.c"))
	smi.Commit("develop", "Elsewhere", sample.At("2020-01-01"), sample.Write("src/memory.c", text("smi")))
	u.run("sync")
	return u
}

func TestAPathFollowsMoves(t *testing.T) {
	u := withMoves(t)
	for _, c := range []struct{ story, path, want string }{
		{"a file, back out of the monorepo", "thunk/src/fmm.c", "Add Move Nest Rename Tune"},
		{"a folder", "thunk", "Add Move Nest Rename Subbuild Tune"},
		{"a pattern", "thunk/*.c", "Add Move Nest Rename Tune"},
		{"a bare name that has left the top", "fmm.c", "Add Move Nest Rename Tune"},
		{"a bare name of several files", "memory.c", "Add Elsewhere Move Nest Rename Reuse Tune"},
		{"a bare name that is at the top", "Makefile", "Build"},
		{"a bare folder that is at the top", "src", "Add Elsewhere Move Nest Reuse Tune"},
		{"the top alone", "./fmm.c", "Add Move"},
		{"a part of a name", "mm.c", ""},
	} {
		if got := u.titlesOf("--path", c.path); got != c.want {
			t.Errorf("%s: %s has %q, want %q", c.story, c.path, got, c.want)
		}
	}
	if got := u.contributors("--path thunk/src/fmm.c").Contributors.String(); got != "Ada 3 +0, Bo 1 +10, Cy 1 +1" {
		t.Errorf("the lines under former names: %s", got)
	}
}

func TestOrgGoesByTheOrganisationAtTheTime(t *testing.T) {
	u := newUser(t)
	u.configure("[[people.org]]\nname = 'Big Corp'\ndomains = ['corp.example']")
	clr := u.repo("clr")
	commitBy(clr, "Cy Dunn <cy@corp.example>", "Before", sample.At("2020-01-01"))
	commitBy(clr, cyElsewhere, "After\n\nCo-authored-by: "+boAtWork, sample.At("2024-01-01"))
	commitBy(clr, "Di Wu <di@mail.example>", "Private")
	u.run("sync")
	for args, want := range map[string]string{
		"--org bigcorp": "Before", "--org unknown": "Private", "--org OTHER.example --org unknown": "After Private",
	} {
		if got := u.titlesOf(strings.Fields(args)...); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
	if got := u.contributors("--org bigcorp").Contributors.String(); got != "Cy 1 +1, Bo 0 +0" {
		t.Errorf("the organisation's credits: %s", got)
	}
	contains(t, u.run("report", "--org", "big corp"), "Overview: from Big Corp")
	u.try("report", "--org", "corp").exits(2, "did you mean Big Corp?")
}
