package category

// isVersionBump tells a new version number from work on how versions are handled.
func isVersionBump(s subject, f files) bool {
	const (
		shortTitle  = 3 // words: "Version 2.1", "New library version"
		mostWords   = 6 // a longer title tells of more than a number
		numberLines = 6 // deleted and added, for three numbers
	)
	isOfTool := f.areSupporting() && f.version == 0 && (f.build == f.pins || f.shell == f.all)
	switch {
	case f.pins > 0 && f.pins == f.all:
		return false
	case f.version > 0 && f.version == f.all:
		return !s.does(adding | fixing | removing)
	case f.version > 0 && s.actsOn(version) && !s.has(iface) && (s.verb == 0 || s.does(changing|bumping)):
		return true
	case f.version > 0 && s.has(number) && s.does(changing|bumping) && f.buildLines+f.added <= numberLines:
		return true
	case isOfTool, s.actsOn(building|compiler|linter|pipeline) && !s.does(bumping):
		return false
	case s.has(bumping) && s.has(version) && f.cmake == f.all && f.build > 0 && f.buildLines <= numberLines:
		return true
	case s.does(bumping):
		return s.actsOn(version) && !f.areLarge() || f.product == 0 && s.has(version)
	case s.has(publishing) && s.has(number) && s.verb == 0: // "Kiln release for ROCm 6.2"
		return f.all > 0 && f.build+f.version == f.all && f.buildLines <= numberLines
	case !s.actsOn(version), s.has(iface), s.words > mostWords:
		return false
	case f.version == 0 && f.buildLines > numberLines && !s.has(number|bumping):
		return false
	}
	isShort := s.words <= shortTitle || f.product == 0 // "Version for the develop branch"
	setsIt := s.does(changing) || s.verb == 0 && (s.has(bumping) || isShort)
	isOfNumber := s.has(number|bumping) || f.product == 0 || s.does(filler) && isShort
	return setsIt && isOfNumber
}

// supportingCategory judges a change by its files that are not the product's.
func supportingCategory(s subject, f files) Category {
	// A list of targets is all that support for a GPU takes in many libraries.
	isOfGPU := f.build == f.all && s.has(hardware)
	listsTests := s.actsOn(testware) || s.does(adding) && f.testCMake == f.all
	switch {
	case isOfGPU && s.does(adding|enabling) && (s.has(feature) || s.actsOn(hardware)):
		return Added
	case isOfGPU && s.does(removing) && s.actsOn(hardware):
		return Removed
	case s.declared == CI, s.declared == "" && s.has(pipeline) && f.ci > 0: // its scripts stand in any folder
		return CI
	case f.settings == f.all:
		return Cleanup
	case f.cmake == f.all && (s.has(building) || !listsTests): // in the folders of tests and samples too
		return Build
	case isOfBuildImage(s, f), s.declared == "" && f.ci == 0 && isOfBuildFiles(s, f):
		return Build
	}
	return mainKindOfFile(s, f)
}

// mainKindOfFile prefers a kind that the title names, unless it was barely touched, and else the one with the most
// files, or of those the most lines.
func mainKindOfFile(s subject, f files) Category {
	kinds := []struct {
		category     Category
		files, lines int
		words        sense
	}{
		{CI, f.ci, f.ciLines, pipeline},
		{Tests, f.tests, f.testLines, testware},
		{Build, f.build + f.version, f.buildLines, building},
		{Docs, f.docs - f.changelogsInPassing(), f.docLines, prose | specimen},
	}
	best, most, mostLines := Other, 0, 0
	for _, kind := range kinds {
		weight := kind.files
		switch {
		case weight == 0:
		case s.declared == kind.category:
			return kind.category
		case s.has(kind.words) && !f.dwarfSupporting(kind.lines):
			weight += f.all
		}
		if weight > most || weight == most && kind.lines > mostLines {
			best, most, mostLines = kind.category, weight, kind.lines
		}
	}
	return best
}

// isOfBuildImage finds a container that follows the build's dependencies, while no pipeline changes.
func isOfBuildImage(s subject, f files) bool {
	isOfBuild := s.declared == Build || f.build > 0 && !s.declared.isKindOfFile()
	return f.containers > 0 && f.containers == f.ci && isOfBuild
}

// isOfBuildFiles finds work on the build that reaches into the folders of tests and samples, or is noted in documents.
func isOfBuildFiles(s subject, f files) bool {
	switch {
	case f.build > 0 && s.actsOn(building):
		return true
	case s.has(compiler | unbuildable):
		return f.cmake == f.all || f.tests > 0 && s.has(unbuildable)
	}
	isOfOthers := f.tests > f.testCMake || s.actsOn(testware|specimen|prose) || f.dwarfSupporting(f.buildLines)
	return f.build > 0 && !isOfOthers
}

// bySupportingTitle finds work on tests, documentation or the build that had to touch the code as well.
func bySupportingTitle(s subject, f files) Category {
	switch {
	case s.does(adding) && !s.actsOn(testware|prose|specimen|pipeline) && s.declared == "" && f.bringNewParts():
		return "" // new parts bring their build files with them
	case s.declared == CI, s.isAbout(CI, pipeline) && f.ci > 0, s.has(pipeline) && f.ciLines > f.added+f.deleted:
		return CI
	case isTestWork(s, f):
		return Tests
	case isDocumentation(s, f):
		return Docs
	case isBuildWork(s, f):
		return Build
	case f.dwarfProduct(f.ciLines+f.buildLines) && s.declared != Added && !s.has(fixing|defect|feature):
		return supportingCategory(s, f)
	}
	return ""
}

// isAbout reports whether the title declares a category or, failing any, acts on one of its words.
func (s subject) isAbout(category Category, words sense) bool {
	return s.declared == category || s.declared == "" && s.actsOn(words)
}

func isTestWork(s subject, f files) bool {
	if s.isAbout(Tests, testware) {
		return f.tests >= f.product || s.declared == Tests || f.testLines > f.added+f.deleted
	}
	if s.has(fixing|defect) || !f.dwarfProduct(f.testLines) {
		return false
	}
	return s.has(testware) || f.added == 0 && f.deleted > 0 && !s.does(removing)
}

func isDocumentation(s subject, f files) bool {
	const (
		bareTitle   = 2 // words: "License fix"
		passingEdit = 4 // lines: a link or a name that stands in the code as well
	)
	editsManual := f.docs > f.changelogs
	switch {
	case s.does(documenting), s.has(prose) && s.actsOn(typo|vague), s.declared == Docs && f.docs > 0:
		return true
	case s.actsOn(description) && (editsManual || s.does(changing) && !s.has(cosmetic|defect)):
		return true
	case s.has(prose) && editsManual && f.headers == f.product && !s.does(adding): // an API is described in its header
		return true
	case s.has(prose) && editsManual && f.added+f.deleted <= passingEdit && !s.has(fixing|defect):
		return true
	case s.isAbout(Docs, prose|specimen) && (f.haveManyDocs() || f.dwarfProduct(f.docLines)):
		return true
	case s.has(specimen) && f.docLines > f.added+f.deleted:
		return true
	}
	// What is left is in the comments of the code.
	isOfCode := f.docs == 0 || s.does(changing) || s.words <= bareTitle
	return s.isAbout(Docs, prose) && isOfCode && !s.has(defect|feature)
}

func isBuildWork(s subject, f files) bool {
	switch {
	case s.declared == "" && s.has(cosmetic) && f.product > f.build: // "Fix build warnings"
		return false
	case s.declared == Build, s.has(unbuildable), s.isAbout(Build, compiler) && !s.does(adding):
		return true
	case s.isAbout(Build, building) && (f.build > 0 || s.has(fixing|defect|symptom)):
		return true
	case s.has(compiler) && (s.has(fixing) || s.does(changing) && f.cmake > 0) && !s.has(defect|cosmetic):
		return true
	}
	isMostlyBuild := s.declared == "" && f.build >= f.product || f.buildLines > f.added+f.deleted
	return s.has(building) && f.build > 0 && isMostlyBuild
}
