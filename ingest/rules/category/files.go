package category

import (
	"path"
	"strings"

	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model"
)

// size is how much a change does to one kind of file.
type size struct{ files, added, deleted int }

func (s size) lines() int { return s.added + s.deleted }

func (s *size) add(file File) {
	s.files, s.added, s.deleted = s.files+1, s.added+file.Added, s.deleted+file.Deleted
}

// files is the evidence that a change's diff gives, whatever its message says.
type files struct {
	all        int
	product    size
	supporting map[model.Category]size // Docs, Build, CI and Tests

	// Of the product: how many files are of these sorts, and the lines of those that are new.
	headers, tuning, moved, inNewFiles int
	// Of all files: how many are of these sorts.
	recipes, changelogs, settings, versions int

	setsVersion bool
}

var kindOfClass = map[model.PathClass]model.Category{
	model.DocsFile: model.Docs, model.ChangelogFile: model.Docs, model.OtherChangelogFile: model.Docs,
	model.TestFile: model.Tests, model.CIFile: model.CI,
	model.BuildFile: model.Build, model.PackagingFile: model.Build,
	model.PinFile: model.Build, model.VersionFile: model.Build,
}

func countFiles(list []File) files {
	f := files{all: len(list), supporting: map[model.Category]size{}}
	for _, file := range list {
		f.setsVersion = f.setsVersion || file.SetsVersion
		kind, isSupporting := kindOfClass[file.Class]
		if !isSupporting {
			f.product.add(file)
			f.headers += count(file.Class == model.PublicHeaderFile)
			f.tuning += count(file.Class == model.TuningFile)
			f.moved += count(file.IsUnedited)
			f.inNewFiles += file.Added * count(file.IsNew)
			continue
		}
		sum := f.supporting[kind]
		sum.add(file)
		f.supporting[kind] = sum
		f.recipes += count(paths.IsRecipe(file.Path))
		f.changelogs += count(file.Class.IsChangelog())
		f.settings += count(file.Class == model.BuildFile && strings.HasPrefix(path.Base(file.Path), "."))
		f.versions += count(file.Class == model.VersionFile)
	}
	return f
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// grow reports whether the change writes some lines of the product, and so many times more than it deletes.
// Code that is moved or rewritten deletes about as much as it adds.
func (f files) grow(lines, times int) bool {
	return f.product.added >= lines && f.product.added >= times*f.product.deleted
}

// lookLikeFeature is true of much new code, of whole new files, and of some that replaces next to nothing or comes
// with its tests or a public declaration. A fix or an adjustment is seldom longer than 60 lines.
func (f files) lookLikeFeature() bool {
	isShown := f.headers > 0 || f.supporting[model.Tests].added >= 50
	return f.areMostlyNew() || f.grow(20, 10) || isShown && f.grow(15, 2)
}

func (f files) areMostlyNew() bool { return f.grow(60, 3) || f.inNewFiles >= 100 && f.grow(0, 2) }

// lookLikeCleanup is true of files that were only moved, and of code that was only deleted.
func (f files) lookLikeCleanup() bool {
	isMove := f.moved > 0 && 2*f.moved >= f.product.files
	return isMove || f.product.added == 0 && f.product.deleted > 0
}

// dwarfProduct reports whether a kind of file has so many lines that the product was only touched in passing.
func (f files) dwarfProduct(kind model.Category) bool {
	const times = 5 // the tests of a real change are often a few times its size
	return f.product.lines() > 0 && f.supporting[kind].lines() > times*f.product.lines()
}

// manuals counts the documents, without the changelogs that only record the rest.
func (f files) manuals() int { return f.supporting[model.Docs].files - f.changelogs }

// areMostlyTuning reports whether at least half of the product's files are tables of kernels.
func (f files) areMostlyTuning() bool { return f.tuning > 0 && 2*f.tuning >= f.product.files }
