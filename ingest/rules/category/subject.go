package category

import (
	"path"
	"strings"
	"unicode"

	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model"
)

// A subject is what a title says, in the terms of the vocabulary.
type subject struct {
	declared model.Category // by a prefix such as "fix:" or "[docs]"
	verb     sense          // of the word that leads it; 0 if that is no verb
	object   sense          // of the words that the verb acts on, up to the first preposition
	senses   sense          // of all its words
	words    int            // that say something
	reverts  bool
	isQuoted bool // by a revert or a reland, whose body tells why that was done
}

func (s subject) has(senses sense) bool    { return s.senses&senses != 0 }
func (s subject) does(senses sense) bool   { return s.verb&senses != 0 }
func (s subject) actsOn(senses sense) bool { return s.object&senses != 0 }

// Conventional Commits' types, and the tags that ROCm's authors use to the same end.
var declaredBy = byWord(map[model.Category]string{
	model.Added:     "feat feature",
	model.Fixed:     "fix bugfix hotfix bug defect workaround",
	model.Optimized: "perf performance opt optimize optimization",
	model.Cleanup:   "refactor style nfc cleanup chore",
	model.Docs:      "doc docs documentation doxygen readme changelog sample samples example examples",
	model.Build:     "build cmake cmakelist cmakelists packaging package setup deps",
	model.CI:        "ci cicd",
	model.Tests:     "test tests testing ctest gtest ut e2e benchmark benchmarks dtest kfdtest rocrtst ocltst",
})

func readSubject(title string) subject {
	var s subject
	whole := strings.ToLower(title)
	title, s.reverts = unwrapReverts(whole)
	s.isQuoted = title != whole
	for {
		tag, rest, found := cutTag(title)
		if !found {
			break
		}
		s.readTag(splitWords(tag))
		title = rest
	}
	title = strings.Replace(title, "re-", "re", 1) // "Re-order"
	s.readWords(splitWords(firstSentence(title)))
	s.narrowObject(firstSentence(title))
	if strings.Contains(title, " --") { // an option of a command
		s.senses |= iface
	}
	return s
}

// narrowObject keeps the verb from acting on the other deeds that a title goes on to list.
func (s *subject) narrowObject(title string) {
	first := title
	for _, separator := range []string{", ", " and ", " & ", " + ", "; "} {
		first, _, _ = strings.Cut(first, separator)
	}
	if first == title {
		return
	}
	var deed subject
	deed.readWords(splitWords(first))
	if deed.words > 1 {
		s.object = deed.object
	}
}

// firstSentence drops the explanation that some titles run on into.
func firstSentence(title string) string {
	const leastWords = 3 // fewer end in an abbreviation, as "Misc. fixes" does
	if first, _, found := strings.Cut(title, ". "); found && len(strings.Fields(first)) >= leastWords {
		return first
	}
	return title
}

// unwrapReverts gives the title inside Revert "…", and whether the reverts around it leave it undone.
func unwrapReverts(title string) (inner string, undone bool) {
	for {
		before, after, quoted := strings.Cut(title, `"`)
		before = strings.TrimRight(before, ": ")
		switch {
		case quoted && strings.HasSuffix(before, "revert"):
			undone = !undone
		case quoted && (strings.HasSuffix(before, "reapply") || strings.HasSuffix(before, "reland")):
		default:
			return title, undone
		}
		title = after
	}
}

// cutTag takes off a leading "[tag]", "tag:" or "tag - ", which names an area rather than a deed.
func cutTag(title string) (tag, rest string, found bool) {
	const mostWords = 4 // a longer text before a colon is the title itself
	title = strings.TrimLeft(title, " *-:")
	if strings.HasPrefix(title, "[") {
		return strings.Cut(title[1:], "]")
	}
	if before, after, _ := strings.Cut(title, "/"); before == "feat" || before == "feature" { // a branch's name
		return before, after, true
	}
	tag, rest, found = strings.Cut(title, ":")
	if before, after, dashed := strings.Cut(title, " - "); dashed && len(before) < len(tag) {
		tag, rest, found = before, after, true
	}
	words := strings.Fields(tag)
	if !found || strings.HasPrefix(rest, ":") || strings.TrimSpace(rest) == "" || len(words) > mostWords {
		return "", title, false
	}
	return tag, rest, len(words) < 2 || strings.Contains(words[0], "(") || !startsWithVerb(tag) // "fix(fan, pump):"
}

func startsWithVerb(text string) bool {
	var s subject
	s.readWords(splitWords(text))
	return s.verb != 0
}

func (s *subject) readTag(words []string) {
	for _, word := range words {
		declared := declaredBy[word]
		if vocabulary[word]&cosmetic != 0 { // "Copyright - new year"
			declared = model.Cleanup
		}
		if s.declared == "" || isKindOfFile(declared) && !isKindOfFile(s.declared) { // "fix(ci):"
			s.declared = declared
		}
		s.reverts = s.reverts || word == "revert"
		s.senses |= vocabulary[word] & (defect | iface)
		s.object |= vocabulary[word] & feature // "Fan support - part 2"
	}
}

func (s *subject) readWords(words []string) {
	const objectLength = 6 // words, with the verb: those further on tell the circumstances
	leading, inObject := true, true
	for i := 0; i < len(words); i++ {
		senses := senseOf(words[i])
		if i+1 < len(words) {
			if ofPair, ok := vocabulary[words[i]+"+"+words[i+1]]; ok {
				senses = ofPair
				i++
			}
		}
		if leading && senses&verbs != 0 {
			senses &= verbs | feature | filler // "Correct formatting" speaks of no defect
		}
		s.senses |= senses
		if senses&(filler|preposition) == 0 {
			s.words++
		}
		switch {
		case leading && senses&verbs != 0:
			s.verb, leading = senses, false
		case senses&preposition != 0:
			inObject, leading = inObject && s.words <= 1, false
		case inObject && (s.verb == 0 || s.words <= objectLength):
			s.object |= senses
			leading = leading && senses&filler != 0
		}
	}
}

func isGPU(word string) bool {
	family := strings.TrimRight(word, "0123456789ax")
	return strings.HasPrefix(word, "gfx") || family != word && (family == "navi" || family == "mi")
}

func senseOf(word string) sense {
	switch senses, known := vocabulary[word]; {
	case known:
		return senses
	case strings.Trim(word, "v0123456789.x") == "" && strings.ContainsAny(word, "0123456789"):
		return number | filler
	case isGPU(word):
		return platform
	case strings.Contains(word, "_version") || strings.HasPrefix(word, "version_"): // KILN_VERSION_PATCH
		return version
	case paths.IsSource(word):
		return filler
	case strings.HasSuffix(word, "ly"):
		return filler
	}
	return 0
}

// splitWords keeps identifiers, file names and version numbers whole.
func splitWords(text string) []string {
	last := text[strings.LastIndexByte(text, ' ')+1:]
	if paths.IsSource(last) { // "Update src/queue.c"
		text = strings.TrimSuffix(text, last) + path.Base(last)
	}
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' && r != '\''
	})
	kept := words[:0]
	for _, word := range words {
		if word = strings.Trim(word, ".'"); word != "" {
			kept = append(kept, word)
		}
	}
	return kept
}

// byWord turns lists of words into a table of what each word stands for.
func byWord[Meaning comparable](lists map[Meaning]string) map[string]Meaning {
	table := map[string]Meaning{}
	for meaning, list := range lists {
		for word := range strings.FieldsSeq(list) {
			table[word] = meaning
		}
	}
	return table
}
