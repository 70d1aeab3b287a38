package query

import "rocaudit/store/model"

// These go once their users name package model.
type (
	Optional  = model.Optional
	Status    = model.Status
	RefKind   = model.RefKind
	Category  = model.Category
	Evidence  = model.Evidence
	CopyRule  = model.CopyRule
	Symptom   = model.Symptom
	PathClass = model.PathClass
	Stage     = model.Stage
	GapKind   = model.GapKind
)

// So do these.
const (
	Shipped            = model.Shipped
	Reverted           = model.Reverted
	Unreleased         = model.Unreleased
	Unknown            = model.Unknown
	Release            = model.Release
	ReleaseBranch      = model.ReleaseBranch
	Mainline           = model.Mainline
	Added              = model.Added
	Changed            = model.Changed
	Removed            = model.Removed
	Optimized          = model.Optimized
	Fixed              = model.Fixed
	Other              = model.Other
	Docs               = model.Docs
	CI                 = model.CI
	Tests              = model.Tests
	Cleanup            = model.Cleanup
	ByAncestor         = model.ByAncestor
	ByCopy             = model.ByCopy
	ByContent          = model.ByContent
	Crash              = model.Crash
	Hang               = model.Hang
	Leak               = model.Leak
	ChangelogFile      = model.ChangelogFile
	OtherChangelogFile = model.OtherChangelogFile
	DocsFile           = model.DocsFile
	TestFile           = model.TestFile
	PackagingFile      = model.PackagingFile
	Landed             = model.Landed
	ReleaseOnly        = model.ReleaseOnly
	Squashed           = model.Squashed
	InProgress         = model.InProgress
	Lost               = model.Lost
	Rewritten          = model.Rewritten
	Covered            = model.Covered
	Unneeded           = model.Unneeded
	Uncertain          = model.Uncertain
)

// FoldName goes too.
var FoldName = model.FoldName
