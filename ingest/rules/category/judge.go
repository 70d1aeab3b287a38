package category

// productCategory judges a change to the product's code: by its title, and where that leaves it open,
// by its files and its body.
func productCategory(s subject, f files, body string) Category {
	switch {
	case s.reverts || s.does(reverting):
		return Changed
	case s.declared == Fixed && s.actsOn(cosmetic):
		return byFix(s, f)
	case s.declared == Added && s.does(enabling) && s.has(qualifier):
		return Changed
	case s.declared == Added && s.does(optimizing):
		return Optimized
	case s.declared == Added && !f.areMostlyNew() && s.does(fixing|tidying|removing|moving):
		return byDeed(s, f, body)
	case s.declared == Added, s.declared == Fixed, s.declared == Cleanup:
		return s.declared
	case s.has(deprecation) && !s.does(removing|fixing):
		return Changed
	case s.declared == Optimized && !s.has(defect):
		return Optimized
	case f.all > 0 && f.unedited == f.all:
		return Cleanup
	case f.areMostlyTuning() && !s.has(fixing|defect|symptom|cosmetic) && !s.does(removing|tidying):
		return Optimized
	}
	if isFeatureBySize(s, f) {
		return Added
	}
	return byDeed(s, f, body)
}

// byDeed judges a change by what its title says was done, whatever its prefix.
func byDeed(s subject, f files, body string) Category {
	if category := byVerb(s, f, body); category != "" {
		return category
	}
	if category := byOtherWords(s); category != "" {
		return category
	}
	return byFilesAndBody(s, f, body)
}

// isFeatureBySize lets much new code outweigh a title that leads with no deed, whatever else it goes on to list.
func isFeatureBySize(s subject, f files) bool {
	switch {
	case s.words == 0, s.has(defect), s.actsOn(speed | cosmetic), s.namesOnlyARelease():
		return false
	case f.bringNewParts() && (s.verb == 0 || s.does(adding|guarding|showing)):
		return !s.has(speed)
	}
	return s.verb == 0 && f.areMostlyNew() && !s.actsOn(fixing|tidying)
}

// namesOnlyARelease finds "Kiln release v0.7", which may hold anything.
func (s subject) namesOnlyARelease() bool {
	const mostWords = 3 // "release", and the names of the product and of ROCm
	return s.verb == 0 && s.has(publishing) && s.has(number) && s.words <= mostWords
}

func byVerb(s subject, f files, body string) Category {
	switch {
	case s.does(fixing):
		return byFix(s, f)
	case s.does(optimizing), s.does(enabling) && s.has(speed):
		return Optimized
	case s.does(tidying):
		return Cleanup
	case s.does(adding):
		return byAddition(s, f, body)
	case s.does(removing):
		return byRemoval(s, f, body)
	case s.does(enabling) && (s.has(qualifier|condition) || f.isSwitch()):
		return Changed
	case s.does(enabling):
		return Added
	case s.has(fixing):
		return byFix(s, f)
	case !s.has(defect|symptom) && (s.isAboutSpeed() || s.does(avoiding|reducing) && s.has(clutter|cost)):
		return Optimized
	case s.does(showing) && f.added > f.deleted && !s.has(defect|qualifier|condition):
		return Added
	case s.does(guarding) && f.areMostlyNew() && !s.has(defect) && !tellsOfDefect(body): // "Handle two fans"
		return Added
	case s.does(guarding) && !s.actsOn(cosmetic), s.does(avoiding) && !s.has(qualifier|cosmetic):
		return Fixed
	}
	return ""
}

// isAboutSpeed takes "to improve performance" for a purpose, but "with optimizations" for a circumstance.
func (s subject) isAboutSpeed() bool { return s.actsOn(speed) || s.has(speed) && !s.has(optimizing) }

func byFix(s subject, f files) Category {
	const (
		bareTypo  = 2 // words: "Fix typo" is in a comment, but "Fix typo in the opcode" is not
		mostFiles = 2 // a typo that does harm is in one place, and its header
	)
	isHarmless := s.words <= bareTypo || s.has(cosmetic|prose) || f.product > mostFiles
	switch {
	case s.has(linter) && !s.actsOn(defect):
		return Cleanup
	case s.actsOn(cosmetic) && !s.has(defect), s.actsOn(typo) && isHarmless:
		return Cleanup
	case s.actsOn(slowness):
		return Optimized
	}
	return Fixed
}

// byAddition knows that "Add nullptr check" is a fix.
func byAddition(s subject, f files, body string) Category {
	switch {
	case s.does(feature), s.actsOn(feature):
		return Added
	case s.actsOn(cosmetic) && !s.actsOn(iface):
		return Cleanup
	case s.actsOn(safeguard | fixing), s.actsOn(missing) && !s.has(iface):
		return Fixed
	case s.actsOn(speed) && s.actsOn(optimizing):
		return Optimized
	case !f.areMostlyNew() && !s.has(iface) && !s.isQuoted && tellsOfDefect(body):
		return Fixed
	}
	return Added
}

// byRemoval keeps Removed for what a user could have relied on.
func byRemoval(s subject, f files, body string) Category {
	const leastLines = 60 // to take out a feature deletes no fewer
	switch {
	case s.has(fixing | defect | symptom):
		return Fixed
	case s.actsOn(cost):
		return Optimized
	case s.has(iface) && !s.actsOn(cosmetic|safeguard):
		return Removed
	case s.actsOn(clutter | cosmetic):
		return Cleanup
	case tellsOfDefect(body):
		return Fixed
	case s.actsOn(safeguard):
		return Changed
	case f.headers > 0 && (s.actsOn(routine) || f.headers == f.product) && !f.areRewritten():
		return Removed
	case f.deleted >= leastLines && !f.areRewritten() && !s.actsOn(private):
		return Removed
	}
	return Cleanup
}

func byOtherWords(s subject) Category {
	switch {
	case s.does(showing) && !s.has(fixing|condition): // it reports what is wrong, and mends nothing
		return ""
	case s.has(defect | reported):
		return Fixed
	case s.actsOn(cosmetic | typo), s.verb == 0 && (s.actsOn(tidying) || s.actsOn(clutter) && s.actsOn(private)):
		return Cleanup
	case s.has(symptom) && (s.verb == 0 || s.does(avoiding)):
		return Fixed
	case s.verb != 0:
		return ""
	case s.has(speed):
		return Optimized
	case s.actsOn(removing):
		return Removed
	case s.has(safeguard | missing):
		return Fixed
	case s.actsOn(feature | adding | enabling):
		return Added
	}
	return ""
}

// byFilesAndBody judges a change whose title names a subject, but not what was done to it.
func byFilesAndBody(s subject, f files, body string) Category {
	const leastWords = 2 // "WIP" and "Update queue.cpp" say nothing, but "Update kiln_open" names its subject
	switch {
	case s.has(feature) && f.added > f.deleted:
		return Added
	case s.words == 0:
		return Other
	case tellsOfDefect(body), s.has(condition) && !s.does(changing):
		return Fixed
	case s.namesOnlyARelease():
		return Other
	case s.verb == 0 && f.onlyExtend(), s.has(iface) && f.areAllNew(), s.words >= leastWords && f.onlyAdd():
		return Added
	case s.does(moving) && s.has(private|cosmetic) && !s.has(iface), s.isChore:
		return Cleanup
	case s.does(renaming) && !s.has(iface) && f.docs == 0: // a name that users know is in the documents
		return Cleanup
	case s.words < leastWords && !s.does(filler):
		return Other
	}
	return Changed
}
