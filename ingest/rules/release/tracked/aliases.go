package tracked

import "rocaudit/store/model"

// Kind is what a ref is to a project.
type Kind = model.RefKind

// The kinds of ref.
const (
	Release       = model.Release
	ReleaseBranch = model.ReleaseBranch
	Mainline      = model.Mainline
	Commit        = model.Commit
	Branch        = model.Branch
	Tag           = model.Tag
)
