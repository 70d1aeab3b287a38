package category

// productCategory judges a change to the product's code: by what its title says was done, and where that leaves it
// open, by the shape of its diff and by its body.
func productCategory(s subject, f files, body string) Category {
	switch {
	case s.reverts || s.does(reverting):
		return Changed
	case s.declared == Fixed:
		return byFix(s, f)
	case s.declared == Cleanup, s.declared == Optimized && !s.has(defect):
		return s.declared
	case s.declared == Added && !s.has(qualifier) && (f.areMostlyNew() || !s.does(verbs&^(adding|changing|guarding))):
		return Added
	case f.areMostlyTuning() && !s.has(fixing|defect|cosmetic) && !s.does(tidying):
		return Optimized
	case s.does(fixing):
		return byFix(s, f)
	case s.does(optimizing), s.actsOn(speed) && (!f.areMostlyNew() || s.actsOn(optimizing)) && !s.has(defect),
		s.does(removing|guarding) && s.actsOn(cost) && !s.has(fixing|defect) && !f.grow(1, 2):
		return Optimized
	case s.does(tidying):
		return Cleanup
	case s.does(adding):
		return byAddition(s, f, body)
	case s.does(removing):
		return byRemoval(s, f, body)
	}
	return byShape(s, f, body)
}

// byFix takes a typo for harmful if the title says where it is, and that is one place.
func byFix(s subject, f files) Category {
	switch {
	case s.actsOn(typo) && s.words > 2 && f.product.files <= 2 && !s.has(prose|private):
		return Fixed
	case s.actsOn(cosmetic):
		return Cleanup
	case s.actsOn(speed) && !s.actsOn(optimizing):
		return Optimized
	}
	return Fixed
}

// byAddition knows that "Add nullptr check" is a fix, and that a switch is flipped in a line or two.
func byAddition(s subject, f files, body string) Category {
	switch {
	case s.has(feature), f.areMostlyNew():
		return Added
	case s.has(qualifier) && !f.lookLikeFeature(), f.isSwitch() && !s.has(platform|safeguard):
		return Changed
	case s.actsOn(cosmetic):
		return Cleanup
	case s.has(iface), f.headers > 0 && f.lookLikeFeature():
		return Added
	case s.actsOn(safeguard | fixing), !s.isQuoted && tellsOfDefect(body):
		return Fixed
	}
	return Added
}

// byRemoval keeps Removed for what a user could have relied on: what the title calls an interface, or what also
// leaves a public header or the documents.
func byRemoval(s subject, f files, body string) Category {
	shrinks := f.product.deleted > 2*f.product.added
	switch {
	case s.has(fixing | defect):
		return Fixed
	case s.has(iface) && !s.actsOn(safeguard):
		return Removed
	case s.actsOn(cosmetic | private):
		return Cleanup
	case tellsOfDefect(body):
		return Fixed
	case shrinks && (f.headers > 0 || f.supporting[Docs].files > 0):
		return Removed
	case s.actsOn(safeguard):
		return Changed
	}
	return Cleanup
}

// byShape judges a change whose title names a subject, but no deed that decides.
func byShape(s subject, f files, body string) Category {
	switch {
	case s.words == 0 && !f.areMostlyNew(), s.verb == 0 && s.has(number) && s.words <= 2:
		return Other // "WIP" and "Kiln v0.7" may hold anything
	case f.areMostlyNew() && (f.inNewFiles > 0 || !s.does(changing)) && !s.has(defect) && !s.does(moving) &&
		!s.actsOn(fixing|tidying|cosmetic):
		return Added
	case s.actsOn(cosmetic|tidying) && !s.has(defect):
		return Cleanup
	case s.has(fixing | defect):
		return Fixed
	case s.has(speed):
		return Optimized
	case s.does(guarding) && !s.has(qualifier), s.verb == 0 && s.has(safeguard):
		return Fixed
	case s.actsOn(removing):
		return byRemoval(s, f, body)
	case s.verb == 0 && s.actsOn(adding|feature),
		s.has(adding|feature) && f.product.added > f.product.deleted && !s.has(qualifier) && !s.does(moving):
		return Added
	case tellsOfDefect(body):
		return Fixed
	case s.does(moving) && !s.has(iface) && f.manuals() == 0, f.lookLikeCleanup() && !s.has(iface), s.isChore:
		return Cleanup
	case f.lookLikeFeature() && !s.has(qualifier) && (!s.does(changing) || f.product.deleted == 0):
		return Added
	}
	return Changed
}
