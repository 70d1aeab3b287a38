package category

import "rocaudit/store/model"

// Category and Symptom go once their users name package model.
type (
	Category = model.Category
	Symptom  = model.Symptom
)

// So do these.
const (
	Added        = model.Added
	Changed      = model.Changed
	Removed      = model.Removed
	Optimized    = model.Optimized
	Fixed        = model.Fixed
	Other        = model.Other
	Docs         = model.Docs
	Build        = model.Build
	CI           = model.CI
	Tests        = model.Tests
	Cleanup      = model.Cleanup
	Version      = model.Version
	Crash        = model.Crash
	Hang         = model.Hang
	Leak         = model.Leak
	OtherSymptom = model.OtherSymptom
)

// Parse goes too.
var Parse = model.ParseCategory
