package category

import "rocaudit/ingest/internal/pathclass"

// files counts a change's files by what they are for.
type files struct{ product, docs, build, ci, tests, version int }

func countFiles(paths []string) files {
	var f files
	for _, file := range paths {
		switch pathclass.Of(file) {
		case pathclass.Docs, pathclass.Changelog, pathclass.OtherChangelog:
			f.docs++
		case pathclass.Build, pathclass.Packaging, pathclass.Pin:
			f.build++
		case pathclass.CI:
			f.ci++
		case pathclass.Tests:
			f.tests++
		case pathclass.Version:
			f.version++
		default:
			f.product++
		}
	}
	return f
}

// areSupporting reports whether the change leaves the product's own code alone.
func (f files) areSupporting() bool { return f.product == 0 && f != files{} }
