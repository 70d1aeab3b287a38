package category

import "rocaudit/store/model"

// kinds are the kinds of file that support the product, each with the words that name it.
var kinds = []struct {
	category model.Category
	words    sense
}{{model.CI, pipeline}, {model.Tests, testware}, {model.Build, building}, {model.Docs, prose | sample}}

func isKindOfFile(c model.Category) bool {
	return c == model.Docs || c == model.Build || c == model.CI || c == model.Tests
}

// isVersionBump asks that the product's own number changed, and little else. A title alone would not tell that number
// from a dependency's.
func isVersionBump(s subject, f files) bool {
	const mostLines = 12 // a number may stand in several files
	isSmall := f.product.lines()+f.supporting[model.Build].lines()+f.supporting[model.Tests].lines() <= mostLines
	switch {
	case f.all > 0 && f.versions == f.all:
		return !s.does(adding | fixing | removing)
	case f.setsVersion || f.versions > 0:
		return isSmall && !s.does(fixing) && (s.has(version|bumping) || s.has(number) && s.words <= 2)
	}
	// The number may stand in a form that is not read, such as a variable of Python.
	return isSmall && s.actsOn(version) &&
		(s.does(bumping) || s.does(changing) && s.has(number) || s.words == 1) &&
		(f.product.files > 0 && s.words <= 3 || s.words <= 2 && f.supporting[model.Build].files > 0)
}

// bySupportingFiles judges a change that leaves the product's code alone. The kind with the most files wins, unless
// the title names another that was more than barely touched.
func bySupportingFiles(s subject, f files) model.Category {
	// A list of targets is all that support for a GPU takes in many libraries.
	build := f.supporting[model.Build].files
	isOfTargets := build+f.supporting[model.Docs].files == f.all && f.recipes > 0 && s.has(platform)
	listsTests := f.supporting[model.Tests].files > 0 && (s.has(testware) || s.does(adding)) && !s.has(building) &&
		s.declared != model.Build
	switch {
	case isOfTargets && s.does(adding) && !s.reverts && (s.has(feature) || s.actsOn(platform)):
		return model.Added
	case isOfTargets && s.does(removing) && !s.reverts && s.actsOn(platform):
		return model.Removed
	case f.settings == f.all:
		return model.Cleanup
	case f.recipes > 0 && f.recipes+f.changelogs == f.all && !listsTests && !s.actsOn(prose):
		return model.Build // in the folders of tests and samples too
	case s.declared == model.CI:
		return model.CI
	case build > 0 && f.supporting[model.CI].files == 0 && s.declared == "" &&
		!s.actsOn(testware|prose) && (s.has(building) || 2*f.recipes >= f.all):
		return model.Build
	}
	return mainKind(s, f)
}

func mainKind(s subject, f files) model.Category {
	const barely = 20 // a title is good evidence, so it takes so many times the lines to overrule it
	total := 0
	for _, sum := range f.supporting {
		total += sum.lines()
	}
	best, most := model.Docs, size{}
	for _, kind := range kinds {
		sum := f.supporting[kind.category]
		if kind.category == model.Docs && !s.has(prose) {
			sum.files = f.manuals()
		}
		switch {
		case sum.files == 0:
			continue
		case s.declared == kind.category:
			return kind.category
		case s.has(kind.words) && barely*sum.lines() >= total:
			sum.files += f.all
		}
		if sum.files > most.files || sum.files == most.files && sum.lines() > most.lines() {
			best, most = kind.category, sum
		}
	}
	return best
}

// inPassing finds work on tests, documents, CI or the build that had to touch the product too. It takes the title and
// the files to agree, or one of them to leave no doubt.
func inPassing(s subject, f files) model.Category {
	for _, kind := range kinds {
		sum := f.supporting[kind.category]
		isNamed := s.declared == "" && s.actsOn(kind.words)
		switch {
		case s.declared == kind.category && (sum.files > 0 || !f.grow(20, 0)),
			isNamed && sum.files > 0 && (sum.lines() >= f.product.lines() || !f.areMostlyNew()),
			s.has(kind.words) && !s.has(fixing|defect) && f.dwarfProduct(kind.category),
			s.has(kind.words&(pipeline|sample)) && sum.lines() > f.product.lines():
			return kind.category
		}
	}
	switch {
	case s.has(unbuildable), s.does(fixing) && s.actsOn(building) && s.declared == "" && !s.has(cosmetic):
		return model.Build
	case s.declared == "" && s.actsOn(prose) && !s.has(feature) && !s.actsOn(cosmetic),
		s.has(prose) && f.headers == f.product.files && f.headers > 0 && !s.does(adding):
		return model.Docs // in the comments of the code, or a sample outside the usual folders
	case f.dwarfProduct(model.Build) && s.declared != model.Added && !s.has(fixing|defect|feature) && !f.grow(20, 0):
		return model.Build
	}
	return ""
}
