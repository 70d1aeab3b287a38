package model

// BackportPlanner finds the picks that bring some commits to a branch, given oldest first.
type BackportPlanner func(commits []PickRequest, onto RefID) (Backport, error)

// PickRequest is a commit to backport.
type PickRequest struct {
	ID    int64 // its row id
	BySHA bool  // so it is picked even if the mainline has reverted it
}

// Backport is some changes on their way to one branch.
type Backport struct {
	Repo, Tip string // where the picks were tried

	Plans []PickPlan    // one for each change, as if it were picked alone, oldest first
	Picks []PlannedPick // for all that have a plan together, in order

	// Clash names a commit, if the changes can be picked each alone but not together.
	Clash        string
	MissingNames []PickWarning
	LineFixes    map[int64][]int64 // by change: the later fixes that delete or change a line which it adds
}

// PickVerdict says what it takes to pick a change.
type PickVerdict string

// The verdicts on a backport.
const (
	PickIsClean   PickVerdict = "clean"
	PickNeeds     PickVerdict = "needs"    // it applies after some prerequisites
	PickConflicts PickVerdict = "conflict" // no prerequisites were found that make it apply
	PickIsPresent PickVerdict = "present"
	PickIsUnknown PickVerdict = "unknown"

	PickSkipsChangelog PickVerdict = "changelog" // it conflicts only there
	PickIsReverted     PickVerdict = "reverted"  // on the mainline, and so it is not tried
)

// PickPlan is how one change gets to a branch.
type PickPlan struct {
	PickedCommit // the copy to pick
	Verdict      PickVerdict
	Reason       string         // why it is present, reverted or unknown
	Picks        []PlannedPick  // the change last; none unless it is clean or needs others
	Conflicts    []FileConflict // of the change picked alone
}

// PickedCommit is one copy of a change.
type PickedCommit struct {
	SHA       string `json:"sha"`
	ChangeKey string `json:"change_key"`
	Title     string `json:"title"`
	Change    int64  `json:"-"` // row id
	WebURL    string `json:"-"` // of its repository, or ""
}

// PlannedPick is one "git cherry-pick".
type PlannedPick struct {
	PickedCommit
	Files    int    `json:"files"`
	Added    int    `json:"added"`
	Deleted  int    `json:"deleted"`
	NeededBy string `json:"needed_by"` // of a prerequisite: the SHA of the pick that conflicts without it
	NeededIn string `json:"needed_in"` // and the file

	FetchFrom  string   `json:"-"` // the address of its repository, if that is not the branch's
	Subtree    string   `json:"-"` // the folder to shift its paths by, between a monorepo and a component's own
	Changelogs []string `json:"-"` // those in which it conflicts, and which keep the branch's lines there
}

// FileConflict is a file in which a pick conflicts.
type FileConflict struct {
	File   string   `json:"file"`
	Reason string   `json:"reason"`
	Lines  [][2]int `json:"lines"` // the first and the last, from 1, in the branch's file
}

// PickWarningKind is why a pick that applies may still be wrong.
type PickWarningKind string

// The kinds of warnings.
const (
	RevertedLater PickWarningKind = "reverted"
	FixedLater    PickWarningKind = "later-fix"
	MissingName   PickWarningKind = "missing-name"
)

// PickWarning ties a pick to a mainline commit that neither the branch nor the picks have.
type PickWarning struct {
	Kind   PickWarningKind
	Pick   string // its SHA
	Other  PickedCommit
	Detail string   // what ties a later fix to the pick, or what became of a revert
	Names  []string // that the pick uses, and Other introduced
}
