// Package tracked is what the release rules work on: one component's refs and changes, and which refs hold which.
// Package release fills in what history shows, package content what only files show, and package gaps what follows.
package tracked

import (
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/code"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/store/model"
)

// Contents gives the facts about file contents.
type Contents interface {
	history.Contents
	// CodeDigest returns a hash of a blob without its comments.
	CodeDigest(model.OID, code.Language) (digest int64, known bool)
}

// Project is a component as its own repository and the monorepos have it, or as one of its predecessors did.
type Project struct {
	History  *history.History
	Contents Contents

	Has        func(history.ID) bool // whether a commit belongs to it
	OwnRepo    int                   // or component.NoRepo
	IsMonorepo bool                  // it stands for a monorepo's own files
	Folders    map[int]string        // by monorepo: where that keeps the component

	Refs                                 Refs
	Releases, ReleaseBranches, Mainlines history.Set // the indexes of each kind of ref
	Streams                              []Stream

	Changes []*Change // earliest first
	ByID    map[change.ID]*Change
}

// SetRefs takes refs that are in order, and links each to the release before it.
func (p *Project) SetRefs(refs Refs) {
	refs.linkPrevious()
	p.Refs, p.Streams = refs, refs.streams()
	p.Releases, p.ReleaseBranches = refs.OfKind(model.Release), refs.OfKind(model.ReleaseBranch)
	p.Mainlines = refs.OfKind(model.Mainline)
}

// Gaps is what package gaps says of a change, as sets of refs.
type Gaps struct {
	Listed      history.Set // they hold it, and list it as new after a release that does not
	Provisional history.Set // they hold it, yet another ref can list it as new after them
	Lost        history.Set // they miss it, though an earlier ref has it in effect
	Rewritten   history.Set // they have lost it, and changed the same lines in another way
	Covered     history.Set // branches that lack it, and whose history has it in another form
	Unneeded    history.Set // release branches whose files have this fix's lines, or nothing that it would mend
}

// Change is a change in one project.
type Change struct {
	ID change.ID
	component.Home
	Holding
	Gaps

	Title    string
	Category model.Category
	IsFix    bool

	// The related changes that some ref of the project has in its history or its files.
	Reverts, RevertedBy, Relands, RelandedBy, Contains []*Change
	// Alike have the same new lines in whatever files: a branch's changes for a mainline's, and the reverse.
	Alike []*Change

	Commits    []history.ID // its copies, and the project's commits that squashed it
	SquashedBy []change.ID  // the squashes that name it
	RedoneIn   []change.ID  // the branch-only changes whose lines show that they backport it
	UndoneBy   []change.ID  // the changes that put its lines back as they were, though nothing names them as reverts
	BackIn     []change.ID  // the changes that brought its lines back after a revert, though they are no re-lands
	Restores   bool         // it undoes another change
	Kept       history.Set  // the refs that hold it by content, since it brings back lines that they never lost
	IsDrop     bool         // a squashed drop, which stands for the changes that it holds
	Undone     bool         // reverted on the mainline and not landed again
}

// Landed reports whether the change reached a mainline.
func (c *Change) Landed() bool { return c.LandedAt != 0 }

// IsBranchOnly reports whether a release or a release branch has the change in its history, and no mainline does.
func (c *Change) IsBranchOnly() bool {
	return !c.Landed() && (c.By(model.ByAncestor) != "" || c.By(model.ByCopy) != "")
}

// IsSquashed reports whether the change stands only on working branches, and a squash stands for it.
func (c *Change) IsSquashed() bool { return !c.Landed() && !c.IsBranchOnly() && len(c.SquashedBy) > 0 }

// NewestMainline returns an index, or None. A mainline of the given repository goes before all others.
func (p *Project) NewestMainline(preferredRepo int) int {
	if index := p.Refs.highest(p.Mainlines, func(ref Ref) bool { return ref.Repo == preferredRepo }); index != None {
		return index
	}
	return p.Refs.highest(p.Mainlines, func(Ref) bool { return true })
}
