package category

import "rocaudit/store/model"

// productCategory judges a change to the product's code: by what its title says was done, and where that leaves it
// open, by the shape of its diff and by its body.
func productCategory(s subject, f files, body string) model.Category {
	switch {
	case s.reverts || s.does(reverting):
		return model.Changed
	case s.declared == model.Fixed:
		return byFix(s, f)
	case s.declared == model.Cleanup, s.declared == model.Optimized && !s.has(defect):
		return s.declared
	case s.declared == model.Added && !s.has(qualifier) &&
		(f.areMostlyNew() || !s.does(fixing|optimizing|tidying|removing|moving)):
		return model.Added
	case f.areMostlyTuning() && !s.has(fixing|defect|cosmetic) && !s.does(tidying):
		return model.Optimized
	case s.does(fixing):
		return byFix(s, f)
	case s.does(optimizing), s.actsOn(speed) && (!f.areMostlyNew() || s.actsOn(optimizing)) && !s.has(defect|iface),
		s.does(removing|guarding) && s.actsOn(cost) && !s.has(fixing|defect) && !f.grow(1, 2):
		return model.Optimized
	case s.does(tidying):
		return model.Cleanup
	case s.does(adding):
		return byAddition(s, f, body)
	case s.does(removing):
		return byRemoval(s, f, body)
	}
	return byShape(s, f, body)
}

// byFix takes a typo in a file or two for harmful, unless it is in a text. What a tag calls a fix is one, unless its
// verb only mends or removes something cosmetic.
func byFix(s subject, f files) model.Category {
	switch {
	case s.actsOn(typo) && s.words > 2 && f.product.files <= 2 && !s.has(prose|private):
		return model.Fixed
	case s.actsOn(cosmetic) && s.does(fixing|removing|tidying):
		return model.Cleanup
	case s.has(speed) && !s.has(optimizing):
		return model.Optimized
	}
	return model.Fixed
}

// byAddition knows that "Add nullptr check" is a fix.
func byAddition(s subject, f files, body string) model.Category {
	switch {
	case s.has(feature), f.areMostlyNew() && !s.actsOn(cosmetic):
		return model.Added
	case s.has(qualifier) && !f.lookLikeFeature():
		return model.Changed
	case s.actsOn(cosmetic):
		return model.Cleanup
	case s.has(iface), f.headers > 0 && f.lookLikeFeature():
		return model.Added
	case s.actsOn(safeguard | fixing), !s.isQuoted && tellsOfDefect(body):
		return model.Fixed
	}
	return model.Added
}

// byRemoval keeps Removed for what a user could have relied on: what the title calls an interface, or what also
// leaves a public header or the documents.
func byRemoval(s subject, f files, body string) model.Category {
	shrinks := f.product.deleted > 2*f.product.added
	switch {
	case s.has(fixing|defect) && !s.actsOn(fixing): // and not "Remove a workaround"
		return model.Fixed
	case s.has(iface) && !s.actsOn(safeguard):
		return model.Removed
	case s.actsOn(cosmetic):
		return model.Cleanup
	case tellsOfDefect(body):
		return model.Fixed
	case shrinks && (f.headers > 0 || f.supporting[model.Docs].files > 0):
		return model.Removed
	}
	return model.Cleanup
}

// byShape judges a change whose title names a subject, but no deed that decides.
func byShape(s subject, f files, body string) model.Category {
	switch {
	case s.words == 0 && !f.areMostlyNew(),
		s.has(number) && s.words <= 2 && s.verb == 0 && !s.actsOn(verbs&^changing|feature):
		return model.Other // "Misc" and "Kiln release v0.7" may hold anything
	case f.areMostlyNew() && (f.inNewFiles > 0 || !s.does(changing)) && !s.has(defect|optimizing) &&
		!s.does(moving) && !s.actsOn(fixing|tidying|cosmetic):
		return model.Added
	case s.actsOn(cosmetic | tidying):
		return model.Cleanup
	case s.has(fixing | defect):
		return model.Fixed
	case s.has(speed):
		return model.Optimized
	case s.does(guarding) && !s.has(qualifier), s.verb == 0 && s.has(safeguard):
		return model.Fixed
	case s.verb == 0 && s.actsOn(adding|feature),
		s.has(adding|feature) && f.grow(1, 2) && !s.has(qualifier) && !s.does(moving):
		return model.Added
	case tellsOfDefect(body):
		return model.Fixed
	case s.does(moving) && !s.has(iface) && (f.manuals() == 0 || s.actsOn(private)),
		f.lookLikeCleanup() && !s.has(iface):
		return model.Cleanup
	case f.lookLikeFeature() && !s.has(qualifier) && (!s.does(changing) || f.product.deleted == 0),
		s.verb == 0 && f.grow(4, 3): // a title that only names a thing, with code that mostly grows, brings that thing
		return model.Added
	}
	return model.Changed
}
