package paths

import "rocaudit/store/model"

// Class goes once its users name package model.
type Class = model.PathClass

// So do these.
const (
	Code           = model.CodeFile
	PublicHeader   = model.PublicHeaderFile
	Tuning         = model.TuningFile
	Docs           = model.DocsFile
	Changelog      = model.ChangelogFile
	OtherChangelog = model.OtherChangelogFile
	Tests          = model.TestFile
	Build          = model.BuildFile
	Packaging      = model.PackagingFile
	Pin            = model.PinFile
	Version        = model.VersionFile
	CI             = model.CIFile
)
