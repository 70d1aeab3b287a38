package trial

import "rocaudit/store"

// Planner finds the picks that bring some commits to a branch, given their row ids.
type Planner func(tx *store.Tx, commits []int64, onto Branch, ties TieFinder) (Backport, error)

// TieFinder returns the changes that a message or a ticket ties to a change, the best evidence first.
// The planner warns of those that came later and that the branch lacks.
type TieFinder func(change int64) ([]Tie, error)

// Tie is a change that may mend a pick.
type Tie struct {
	Change    int64  // its row id
	Detail    string // for the warning
	OnlyIfFix bool   // the evidence is too weak for a change that is no fix
}

// Branch is where the changes of one component are to go. It need not be a tracked ref.
type Branch struct {
	Component, Name string
	Repo, Commit    int64 // row ids
}

// Backport is some changes on their way to one branch.
type Backport struct {
	Plans []Plan // one for each change, as if it were picked alone, oldest first
	Picks []Pick // for all that have a plan together, in order

	// Clash names a commit, if the changes can be picked each alone but not together.
	Clash    string
	Warnings []Warning
}

// PlanVerdict says what it takes to pick a change.
type PlanVerdict string

// The verdicts on a backport.
const (
	Clean         PlanVerdict = "clean"
	Needs         PlanVerdict = "needs"    // it applies after some prerequisites
	Conflict      PlanVerdict = "conflict" // no prerequisites were found that make it apply
	AlreadyThere  PlanVerdict = "present"
	CannotBeTried PlanVerdict = "unknown"
)

// Plan is how one change gets to a branch.
type Plan struct {
	Commit    // the copy to pick
	Verdict   PlanVerdict
	Reason    string         // why it is present or unknown
	Picks     []Pick         // the change last; none unless it is clean or needs others
	Conflicts []FileConflict // of the change picked alone
}

// Commit is one copy of a change.
type Commit struct {
	SHA, ChangeKey, Title string
	WebURL                string // of its repository, or ""
}

// Pick is one "git cherry-pick".
type Pick struct {
	Commit
	Files, Added, Deleted int

	NeededBy string // of a prerequisite: the SHA of the pick that conflicts without it
	NeededIn string // and the file

	FetchFrom string // the address of its repository, if that is not the branch's
	Subtree   string // the folder to shift its paths by, between a monorepo and a component's own repository
}

// FileConflict is a file in which a pick conflicts.
type FileConflict struct {
	File   string
	Reason string
	Lines  []LineRange // of the branch's file
}

// LineRange counts from 1, and includes both ends.
type LineRange struct{ First, Last int }

// WarningKind is why a pick that applies may still be wrong.
type WarningKind string

// The kinds of warnings.
const (
	RevertedLater WarningKind = "reverted"
	FixedLater    WarningKind = "later-fix"
	MissingName   WarningKind = "missing-name"
)

// Warning ties a pick to a mainline commit that neither the branch nor the picks have.
type Warning struct {
	Kind   WarningKind
	Pick   string // its SHA
	Other  Commit
	Detail string   // what ties a later fix to the pick, or what became of a revert
	Names  []string // that the pick uses, and Other introduced
}
