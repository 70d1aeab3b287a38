// Package trial describes the questions that only a repository's files can answer, and their answers: whether a
// release has a patch, which picks make a fix apply, and which changes edit some code.
//
// ingest answers them and reports shows them. The two do not import each other, so their shared words stand here.
// Nothing of this is stored.
package trial

import "rocaudit/store"

// Ref is a release, a release branch or a mainline of one component.
type Ref struct {
	Component string
	Position  int // among the component's tracked refs
}

// Verdict is what a release's files say of a patch, or of one hunk.
type Verdict string

// The verdicts.
const (
	Present   Verdict = "present"   // it has every hunk
	Applies   Verdict = "applies"   // it has none, and all apply
	Fuzzy     Verdict = "fuzzy"     // of a hunk only: it applies once some of its context is ignored
	Partly    Verdict = "partly"    // it has some
	Conflicts Verdict = "conflicts" // it changed those lines in another way
	Gone      Verdict = "gone"      // it no longer has those lines or files
	Unknown   Verdict = "unknown"
)

// Patch is a patch that has been read.
type Patch struct {
	Title string
	Try   PatchTrier
}

// PatchTrier looks a patch up, and tries it on those of the refs whose components have its files.
type PatchTrier func(*store.Tx, PatchQuestion) (PatchAnswer, error)

// PatchQuestion says where to try a patch.
type PatchQuestion struct {
	Components []string // nil for all
	Refs       []Ref
	Explain    []Ref // those of Refs for which the changes behind each hunk's state are wanted
}

// PatchRule is why a patch is taken for a change. It is empty for a patch that is not upstream.
type PatchRule string

// The rules, strongest first.
const (
	SamePatch      PatchRule = "patch"   // the same lines, at the same spots in files of the same names
	NamedInHeader  PatchRule = "header"  // its header gives the SHA or the Change-Id, though its lines differ
	NearPatch      PatchRule = "near"    // most of the lines of each are in the other
	PartOfChange   PatchRule = "part"    // most of its lines are in a larger change
	SeveralChanges PatchRule = "several" // it is made of several changes

	InUpstream PatchRule = "upstream" // it is a commit of a fork's upstream, and so no change: a SHA stands for the key
	NoLines    PatchRule = "no-lines" // no match, and nothing by which to look for one
)

// PatchAnswer is what a patch is upstream, and what each ref's files say of it.
type PatchAnswer struct {
	Rule    PatchRule
	Changes []string // their keys; none if it is not upstream

	Components []string // those that have its files
	Unknown    string   // why there are none
	Results    []PatchResult
}

// PatchResult is a patch on the files of one ref.
type PatchResult struct {
	Ref
	Verdict Verdict
	Hunks   []Hunk
}

// Hunk is one hunk on the files of one ref. A rename, a new mode and a binary file count as a hunk each.
type Hunk struct {
	File    string // as the ref has it, or else as the patch does
	Line    int    // in the ref's file where the hunk was found, or else as the patch says; 0 for a whole file
	State   Verdict
	Note    string
	Changes []string // the keys of those that made it so, oldest first
}
