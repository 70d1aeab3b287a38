package category

// isVersionBump tells a new version number from work on how versions are handled.
func isVersionBump(s subject, f files) bool {
	const mostWords, mostFiles = 6, 3
	if f.version > 0 && f == (files{version: f.version}) && !s.does(adding|fixing|removing) {
		return true
	}
	if f.areSupporting() && f.build+f.version == 0 {
		return false // the version of a tool
	}
	if s.does(bumping) {
		return s.actsOn(version) || s.has(version) && f.product == 0
	}
	isSet := s.does(changing) || s.verb == 0 && (s.has(bumping) || s.words <= 3)
	return isSet && s.actsOn(version) && s.words <= mostWords && f.product <= mostFiles && (s.has(number|bumping) || f.product == 0 || s.does(filler) && s.words <= 3) && !s.has(iface)
}

// supportingCategory chooses among the kinds of file that a change touches. The title decides where it
// names one; else tests come first, since a new test brings its build files and a line of documentation.
func supportingCategory(s subject, f files) Category {
	kinds := []struct {
		category Category
		files    int
		named    sense
	}{{CI, f.ci, pipeline}, {Tests, f.tests, testware}, {Build, f.build + f.version, building}, {Docs, f.docs, prose | specimen}}
	best, most := Other, 0
	for _, kind := range kinds {
		weight := kind.files
		switch {
		case weight == 0:
		case s.declared == kind.category:
			return kind.category
		case s.has(kind.named):
			weight += 1000
		}
		if weight > most {
			best, most = kind.category, weight
		}
	}
	return best
}

// productCategory judges a change to the product's code by its title.
func productCategory(s subject, f files) Category {
	if category := supportingTitle(s, f); category != "" {
		return category
	}
	if s.reverts || s.does(reverting) {
		return Changed
	}
	switch s.declared {
	case Added, Fixed, Cleanup:
		return s.declared
	case Optimized:
		if !s.has(defect) {
			return Optimized
		}
	}
	for _, judge := range []func(subject) Category{byVerb, byOtherWords} {
		if category := judge(s); category != "" {
			return category
		}
	}
	if s.words < 2 {
		return Other
	}
	return Changed
}

// supportingTitle finds work on tests, documentation or the build that had to touch the code as well.
func supportingTitle(s subject, f files) Category {
	isAbout := func(category Category, named sense) bool {
		return s.declared == category || s.declared == "" && s.actsOn(named)
	}
	switch {
	case isAbout(CI, pipeline) && (f.ci > 0 || s.declared == CI):
		return CI
	case isAbout(Tests, testware) && (f.tests >= f.product || s.declared == Tests && f.tests > 0):
		return Tests
	case isAbout(Docs, prose|specimen) && 2*f.docs >= f.product, isAbout(Docs, prose) && f.docs == 0 && !s.has(defect), s.does(documenting):
		return Docs
	case isAbout(Build, building) && (f.build > 0 || s.has(fixing|defect) || s.declared == Build), s.has(building) && f.build >= f.product && f.build > 0:
		return Build
	}
	return ""
}

func byVerb(s subject) Category {
	switch {
	case s.does(fixing):
		return byFix(s)
	case s.does(optimizing):
		return Optimized
	case s.does(tidying):
		return either(s.has(speed), Optimized, Cleanup)
	case s.does(adding):
		return byAddition(s)
	case s.does(removing):
		return byRemoval(s)
	case s.does(enabling):
		return either(s.has(speed), Optimized, either(s.has(qualifier), Changed, Added))
	case s.has(fixing):
		return byFix(s)
	case s.isAboutSpeed() && !s.has(defect), s.does(avoiding|reducing) && s.has(clutter|cost) && !s.has(defect):
		return Optimized
	case s.does(guarding):
		return Fixed
	case s.does(moving) && !s.has(iface|defect) && s.has(private|cosmetic):
		return Cleanup
	}
	return ""
}

// isAboutSpeed takes "to improve performance" for a purpose, but "with optimizations" for a circumstance.
func (s subject) isAboutSpeed() bool { return s.actsOn(speed) || s.has(speed) && !s.has(optimizing) }

func byFix(s subject) Category {
	switch {
	case s.actsOn(cosmetic) && !s.has(defect), s.actsOn(typo) && (s.words <= 2 || s.has(cosmetic|prose)):
		return Cleanup
	case s.actsOn(speed):
		return Optimized
	}
	return Fixed
}

// byAddition knows that "Add nullptr check" is a fix.
func byAddition(s subject) Category {
	switch {
	case s.does(feature), s.actsOn(feature):
		return Added
	case s.actsOn(cosmetic) && !s.actsOn(iface):
		return Cleanup
	case s.actsOn(safeguard | fixing), s.actsOn(missing) && !s.has(iface), s.has(fixing) && s.has(defect):
		return Fixed
	case s.actsOn(speed) && s.actsOn(optimizing):
		return Optimized
	}
	return Added
}

// byRemoval keeps Removed for what a user could have relied on.
func byRemoval(s subject) Category {
	switch {
	case s.has(fixing | defect):
		return Fixed
	case s.actsOn(cost), s.has(speed):
		return Optimized
	case s.actsOn(safeguard):
		return Changed
	case s.has(iface) && !s.actsOn(cosmetic):
		return Removed
	case s.actsOn(clutter | cosmetic | private):
		return Cleanup
	case s.has(building):
		return Build
	}
	return Removed
}

func byOtherWords(s subject) Category {
	switch {
	case s.has(defect | reported):
		return Fixed
	case s.actsOn(cosmetic | typo), s.verb == 0 && s.has(tidying):
		return Cleanup
	case s.verb != 0:
		return ""
	case s.has(safeguard | missing):
		return Fixed
	case s.actsOn(feature | adding | enabling):
		return Added
	case s.actsOn(removing):
		return Removed
	}
	return ""
}

func either(condition bool, yes, no Category) Category {
	if condition {
		return yes
	}
	return no
}
