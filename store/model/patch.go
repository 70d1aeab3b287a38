package model

// RefID is one component at one version: a release, a branch or a commit.
type RefID struct {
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
	Undecided Verdict = "unknown"
)

// Subject is what show and backport are asked about.
type Subject struct {
	Name  string     // a SHA, a Change-Id, a ticket, REPO#N or a URL; or the name of a patch
	Judge PatchJudge // nil unless it is a patch
}

// PatchJudge looks one patch up, and tries it on those of the refs whose components have its files.
type PatchJudge func(PatchQuestion) (PatchAnswer, error)

// PatchQuestion says where to try a patch.
type PatchQuestion struct {
	Components []string // nil for all
	Refs       []RefID
	Explain    []RefID // those of Refs for which the changes behind each hunk's state are wanted
}

// PatchRule is why a patch is taken for a change. It is empty for a patch that is not upstream.
type PatchRule string

// The rules, strongest first.
const (
	PatchIsSame    PatchRule = "patch"   // the same lines, at the same spots in files of those names
	PatchIsNamed   PatchRule = "header"  // its header gives the SHA or the Change-Id; its lines differ
	PatchIsNear    PatchRule = "near"    // most of the lines of each are in the other
	PatchIsPart    PatchRule = "part"    // most of its lines are in a larger change
	PatchIsSeveral PatchRule = "several" // it is made of several changes

	PatchInUpstream PatchRule = "upstream" // a commit of a fork's upstream: a SHA stands for the key
	PatchHasNoLines PatchRule = "no-lines" // no match, and nothing by which to look for one
)

// PatchAnswer is what a patch is upstream, and what each ref's files say of it.
type PatchAnswer struct {
	Rule    PatchRule
	Changes []string // their keys; none if it is not upstream

	// UnknownSHA is a commit that the patch reverts or says that it is, and that no synced history has.
	// It is no newer than WrittenAt, unless that is 0.
	UnknownSHA string
	WrittenAt  int64

	Components []string // those that have its files
	Unknown    string   // why there are none
	Results    map[RefID]PatchResult
}

// PatchResult is a patch on the files of one ref.
type PatchResult struct {
	Verdict Verdict
	Hunks   []HunkResult
}

// HunkResult is one hunk on the files of one ref. A rename, a new mode and a binary file count as a hunk each.
type HunkResult struct {
	File    string   `json:"file"` // as the ref has it, or else as the patch does
	Line    int      `json:"line"` // where the hunk was found, or else as the patch says; 0 for a whole file
	State   Verdict  `json:"state"`
	Note    Optional `json:"note"`
	Changes []string `json:"change_keys"` // those that made it so, oldest first
}
