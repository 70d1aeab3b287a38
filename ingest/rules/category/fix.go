package category

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/store/model"
)

// FixOf reports whether a change of a category is a fix that users want, and what it cures. That is more than the
// category Fixed, since release notes file "Fix the static build" or "Add a header for GCC 15" elsewhere.
// It is not for reverts and squashed drops, which are never fixes themselves.
func FixOf(change Change, category model.Category) (symptom model.Symptom, isFix bool) {
	switch {
	case len(change.Files) == 0, strings.HasPrefix(change.Title, "Revert "):
		return "", false
	case slices.Contains([]model.Category{model.Version, model.CI, model.Docs, model.Tests, model.Cleanup}, category):
		return "", false
	case category != model.Fixed && !mentionsFix(change.Title, category):
		return "", false
	}
	if symptom = symptomIn(change.Title); symptom == model.OtherSymptom && category != model.Build {
		symptom = symptomIn(opening(change.Body))
	}
	return symptom, true
}

// mentionsFix takes a symptom alone for a fix, unless it is what a feature is about: "Add an event for hangs".
func mentionsFix(title string, category model.Category) bool {
	if namesNewPlatform(title) || category == model.Build && readSubject(title).has(unbuildable) {
		return true
	}
	return slices.ContainsFunc(plainWords(title), func(word string) bool {
		return slices.Contains(fixWords, word) || category != model.Added && symptomOf[word] != ""
	})
}

var fixWords = strings.Fields("fix fixes fixed fixing hotfix hotfixes bugfix bugfixes regression regressions")

var newPlatform = regexp.MustCompile(`\b(?:cve-\d+|(?:gcc|clang|glibc)[ -]?\d+)\b`)

// namesNewPlatform finds a compiler or a C library that the code had to be mended for, and a CVE.
func namesNewPlatform(title string) bool {
	title = strings.ToLower(title)
	mayMatch := slices.ContainsFunc([]string{"cve", "gcc", "clang", "glibc"}, func(name string) bool {
		return strings.Contains(title, name) // far cheaper than the pattern
	})
	return mayMatch && newPlatform.MatchString(title)
}

// symptomOf goes by a word, or by two that are joined with "+".
var symptomOf = byWord(map[model.Symptom]string{
	model.Crash: `crash crashes crashed crashing segfault segfaults segfaulting segv sigsegv sigabrt sigbus sigfpe
		seg+fault seg+faults segmentation core+dumped bsod double+free after+free page+fault
		access+fault access+violation pointer+dereference null+dereference nullptr+dereference stack+overflow
		buffer+overflow heap+corruption memory+corruption`,
	model.Hang: `hang hangs hanging hung softhang deadlock deadlocks deadlocked dead+lock livelock freezes
		infinite+loop endless+loop tdr`,
	model.Leak: "leak leaks leaked leaking leakage memleak memleaks",
})

// symptomIn returns the gravest that a text names.
func symptomIn(text string) model.Symptom {
	var named []model.Symptom
	previous := ""
	for _, word := range plainWords(text) {
		if symptom := cmp.Or(symptomOf[word], symptomOf[previous+"+"+word]); symptom != "" {
			named = append(named, symptom)
		}
		previous = word
	}
	for _, symptom := range []model.Symptom{model.Crash, model.Hang, model.Leak} {
		if slices.Contains(named, symptom) {
			return symptom
		}
	}
	return model.OtherSymptom
}

// tellsOfDefect reports whether a body opens with what was wrong, or with its being fixed.
func tellsOfDefect(body string) bool {
	return slices.ContainsFunc(plainWords(opening(body)), func(word string) bool {
		return slices.Contains(defectWords, word)
	})
}

var defectWords = strings.Fields(`fixes fix hotfix bug crash crashes segfault hang hangs deadlock leak leaks race
	regression fails failing failure failures incorrect incorrectly wrong broken breaks corruption`)

// opening returns the start of a body, where an author gives the reason. A list of squashed commits gives none.
func opening(body string) string {
	const mostBytes = 400 // about a paragraph; logs and test plans come after it
	if body = strings.TrimSpace(body); strings.HasPrefix(body, "* ") {
		return ""
	}
	return body[:min(len(body), mostBytes)]
}

// plainWords splits at all that is not part of an identifier.
func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
}
