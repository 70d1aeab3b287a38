package notes

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/query"
)

// coverFinder finds the changelog entry that tells of a change, where another change wrote that entry.
// To miss one only repeats a line, while a wrong match hides one, so it asks for much.
type coverFinder struct {
	entries []*ChangelogEntry
	words   []map[string]bool // of each entry
}

func newCoverFinder(entries []*ChangelogEntry) coverFinder {
	f := coverFinder{entries: entries}
	for _, entry := range entries {
		words := map[string]bool{}
		for _, word := range keyWords(entry.Text + " " + strings.Join(entry.Items, " ")) {
			words[strings.ToLower(word)] = true
		}
		f.words = append(f.words, words)
	}
	return f
}

// entriesAbout returns the first entry that cites a change's pull request, names a function that the change adds
// or removes, or says what its title says.
func (f coverFinder) entriesAbout(c *Change, functions []string) []*ChangelogEntry {
	if len(f.entries) == 0 || !isForUsers(c.Category) && functions == nil || len(c.Reverts) > 0 {
		return nil
	}
	if pull := pullNumber.FindStringSubmatch(c.subject); pull != nil {
		functions = append(functions, pull[1])
	}
	words := keyWords(c.Text)
	for i, entry := range f.entries {
		isNamed := slices.ContainsFunc(functions, func(name string) bool { return f.words[i][strings.ToLower(name)] })
		if entry.Category != query.Other && (isNamed || saysTheSame(words, c.Category, f.words[i], entry.Category)) {
			return f.entries[i : i+1]
		}
	}
	return nil
}

// mayTellOf reports whether some entry seems to describe a change. It is looser than entriesAbout, since in the brief
// notes a repeated line is worse than a missing one.
func (f coverFinder) mayTellOf(c *Change) bool {
	const (
		leastWords        = 2   // one word in common is chance
		leastShare        = 0.4 // of the title's words, since an entry is written anew
		shareInAnyHeading = 0.5 // more, where the heading does not agree
	)
	words := keyWords(c.Text)
	for i, entry := range f.entries {
		shared, sharesName := overlap(words, f.words[i])
		isSameKind := (c.Category == query.Fixed) == (entry.Category == query.Fixed)
		if shared > leastWords && float64(shared) >= shareInAnyHeading*float64(len(words)) {
			return true
		}
		if isSameKind && (sharesName || shared >= leastWords && float64(shared) >= leastShare*float64(len(words))) {
			return true
		}
	}
	return false
}

// overlap counts the words of a title that an entry has, and tells whether one is a name from the code.
func overlap(title []string, entry map[string]bool) (shared int, sharesName bool) {
	for _, word := range title {
		if entry[strings.ToLower(word)] {
			shared++
			sharesName = sharesName || codeName.MatchString(word)
		}
	}
	return shared, sharesName
}

var pullNumber = regexp.MustCompile(`\((#\d+)\)\s*$`)

func saysTheSame(title []string, category query.Category, entry map[string]bool, heading query.Category) bool {
	const (
		leastWords = 3    // two words name an area, and not what was done to it
		mostShare  = 0.75 // of the title's words, which is enough by itself
		halfShare  = 0.5  // which is enough where one of them is a name from the code
	)
	shared, sharesName := overlap(title, entry)
	share := float64(shared) / float64(max(1, len(title)))
	switch {
	case (category == query.Fixed) != (heading == query.Fixed), shared == 0:
		return false
	case sharesName && category == heading:
		return category == query.Added || share >= halfShare && shared > 1 // a function is added only once
	}
	return shared >= leastWords && share >= mostShare
}

var (
	word     = regexp.MustCompile(`#?[\pL\d_]+`)
	codeName = regexp.MustCompile(`^\w{2,}_\w+_\w+|^\w{5,}_\w{4,}|^[a-z]+[A-Z][a-z]+[A-Z]`)

	// commonWords stand in any title or entry. The heading tells what their verbs do.
	commonWords = strings.Fields(`a amd an and api apis as at by for from in is new now of on the to when with
		add added adding adds change changed changes enable enabled fix fixed fixes fixing implement implemented
		implementation initial introduce introduced lib remove removed rocm support update updated updates`)
)

func keyWords(text string) []string {
	return slices.DeleteFunc(word.FindAllString(text, -1), func(word string) bool {
		return slices.Contains(commonWords, strings.ToLower(word))
	})
}
