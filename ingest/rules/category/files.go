package category

import (
	"path"
	"strings"

	"rocaudit/ingest/parse/paths"
)

// files sums up a change's files.
type files struct {
	// How many there are of each kind. Tuning tables and public headers count in product too.
	all, product, tuning, headers, docs, build, pins, ci, tests, version int
	// How many there are of these, whatever their kind.
	unedited, cmake, testCMake, shell, changelogs, settings, containers int

	// The lines of the product's files.
	added, deleted, inNewFiles int
	// The lines, added or deleted, of the other kinds.
	testLines, docLines, buildLines, ciLines int
}

func countFiles(list []File) files {
	f := files{all: len(list)}
	for _, file := range list {
		f.countForm(file)
		switch file.Class {
		case paths.Docs, paths.Changelog, paths.OtherChangelog:
			f.docs++
			f.docLines += file.Added + file.Deleted
		case paths.Tests:
			f.tests++
			f.testLines += file.Added + file.Deleted
		case paths.Build, paths.Packaging:
			f.build++
			f.buildLines += file.Added + file.Deleted
		case paths.Pin:
			f.build++
			f.pins++
		case paths.CI:
			f.ci++
			f.ciLines += file.Added + file.Deleted
		case paths.Version:
			f.version++
		default:
			f.countProduct(file)
		}
	}
	return f
}

func (f *files) countForm(file File) {
	if file.IsUnedited {
		f.unedited++
	}
	switch {
	case paths.IsCMake(file.Path):
		f.cmake++
		if file.Class == paths.Tests {
			f.testCMake++
		}
	case path.Ext(file.Path) == ".sh":
		f.shell++
	case file.Class.IsChangelog():
		f.changelogs++
	case file.Class == paths.CI && paths.IsContainer(file.Path):
		f.containers++
	case file.Class == paths.Build && strings.HasPrefix(path.Base(file.Path), "."): // .gitignore
		f.settings++
	}
}

func (f *files) countProduct(file File) {
	if file.IsNew {
		f.inNewFiles += file.Added
	}
	f.product++
	f.added += file.Added
	f.deleted += file.Deleted
	switch file.Class {
	case paths.Tuning:
		f.tuning++
	case paths.PublicHeader:
		f.headers++
	}
}

// areSupporting reports whether the change leaves the product's own code alone.
func (f files) areSupporting() bool { return f.all > 0 && f.product == 0 }

// changelogsInPassing counts the changelogs that only record what was done to the other files.
func (f files) changelogsInPassing() int {
	if f.changelogs == f.all {
		return 0
	}
	return f.changelogs
}

// areMostlyTuning reports whether at least half of the product's files are tables of kernels.
func (f files) areMostlyTuning() bool { return f.tuning > 0 && 2*f.tuning >= f.product }

// haveManyDocs reports whether there are at least half as many documents as files of the product.
func (f files) haveManyDocs() bool { return 2*f.docs >= f.product }

// areMostlyNew reports whether the change writes much more code than it replaces, as a feature does.
func (f files) areMostlyNew() bool {
	const (
		leastLines = 60 // a fix or an adjustment is seldom longer
		growth     = 3  // code that is moved or rewritten deletes about as much as it adds
	)
	return f.added >= leastLines && f.added >= growth*f.deleted
}

// areAllNew reports whether the change writes some code and replaces next to none.
func (f files) areAllNew() bool {
	const (
		leastLines = 25 // about one function
		growth     = 10 // new code still edits a few lines, to be called from
	)
	return f.added >= leastLines && f.added >= growth*f.deleted
}

// onlyAdd reports whether the change writes more than a check, and replaces nothing.
func (f files) onlyAdd() bool {
	const mostLines = 10 // of a check and its message
	return f.added > mostLines && f.deleted == 0
}

// bringNewParts reports whether the change writes whole new files of the product, and not by moving code to them.
func (f files) bringNewParts() bool {
	const (
		leastLines = 150 // more than a helper under a licence
		growth     = 2   // with such files, less growth is enough than in areMostlyNew
	)
	return f.inNewFiles >= leastLines && f.added >= growth*f.deleted
}

// onlyExtend reports whether the change adds to a public header, or adds tested code, and replaces little.
func (f files) onlyExtend() bool {
	const (
		leastTestLines = 100 // a new file of tests
		growth         = 2   // with such tests, less growth is enough than in areMostlyNew
	)
	addsToHeader := f.headers > 0 && f.added > 0 && f.deleted == 0
	addsTestedCode := f.testLines >= leastTestLines && f.added > growth*f.deleted
	return addsToHeader || addsTestedCode
}

// areLarge reports whether the change edits more of the product than a number could take.
func (f files) areLarge() bool {
	const mostLines = 100 // a version may stand in many files
	return f.added+f.deleted > mostLines
}

// isSwitch reports whether the change is too small to do more than turn on what was there.
func (f files) isSwitch() bool {
	const mostLines = 3 // a value, and its comment
	return f.added+f.deleted > 0 && f.added <= mostLines
}

// areRewritten reports whether the change puts back at least half as many lines as it deletes.
func (f files) areRewritten() bool { return f.added > 0 && 2*f.added >= f.deleted }

// dwarfSupporting reports whether some lines are a negligible share of those in the supporting files.
func (f files) dwarfSupporting(lines int) bool {
	const factor = 20 // a title is good evidence, so it takes much to overrule it
	return f.ciLines+f.testLines+f.buildLines+f.docLines > factor*lines
}

// dwarfProduct reports whether some supporting lines are so many that the product was only touched in passing.
func (f files) dwarfProduct(lines int) bool {
	const factor = 5 // the tests of a real change are often a few times its size
	return lines > factor*(f.added+f.deleted)
}
