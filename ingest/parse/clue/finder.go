package clue

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/parse/code"
	"rocaudit/store/model"
)

// Finder looks for some clues in one pass over a file, however many they are. Goroutines can share it.
type Finder struct {
	clues    []model.Clue
	byWord   map[string][]int // the names that end in a word, and the messages that have it
	lengths  [256]uint64      // by first letter, a bit for the length of each of those words: quicker than the map
	messages map[int][]string // their words
}

// NewFinder indexes the clues.
func NewFinder(clues []model.Clue) *Finder {
	f := &Finder{clues: clues, byWord: map[string][]int{}, messages: map[int][]string{}}
	for i, c := range clues {
		words := wordsOf([]byte(c.Text))
		switch c.Kind {
		case model.NameClue:
			words = words[len(words)-1:]
		case model.MessageClue:
			f.messages[i] = words
		default:
			continue
		}
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
			f.byWord[word] = append(f.byWord[word], i)
			f.lengths[word[0]] |= lengthBit(len(word))
		}
	}
	return f
}

func lengthBit(length int) uint64 { return 1 << (length % 64) }

// Source is one version of a file, with the lines that have a clue.
type Source struct {
	content []byte
	hits    []hit
}

type hit struct {
	clue, line int
	offset     int // of a name, in its line
}

// Read finds the clues in a file's content.
func (f *Finder) Read(content []byte) Source {
	s := Source{content: content}
	var texts, sharing []int
	for i, c := range f.clues {
		if c.Kind == model.TextClue && bytes.Contains(content, []byte(c.Text)) {
			texts = append(texts, i)
		}
	}
	number, shared := 0, make([]int, len(f.clues)) // words of each message, in the line
	for line := range bytes.Lines(content) {
		for offset, word := range code.Names(line) {
			if f.lengths[word[0]]&lengthBit(len(word)) == 0 {
				continue
			}
			for _, i := range f.byWord[string(word)] {
				if f.clues[i].Kind == model.NameClue {
					s.hits = append(s.hits, hit{i, number, offset})
				} else if shared[i]++; shared[i] == 1 {
					sharing = append(sharing, i)
				}
			}
		}
		for _, i := range sharing {
			if shared[i] >= fewestWords && bytes.ContainsAny(line, `"'#`) && prints(line, f.messages[i]) {
				s.hits = append(s.hits, hit{clue: i, line: number})
			}
			shared[i] = 0
		}
		for _, i := range texts {
			if bytes.Contains(line, []byte(f.clues[i].Text)) {
				s.hits = append(s.hits, hit{clue: i, line: number})
			}
		}
		number, sharing = number+1, sharing[:0]
	}
	return s
}

// isFile takes a path on another machine, or in an installed tree, for one in a repository. Where both have a folder,
// and the name is one that many files have, the folders must agree too.
func isFile(printed, own string) bool {
	printedFolder, name := path.Split(printed)
	ownFolder, ownName := path.Split(own)
	isCommon := !compound.MatchString(strings.TrimSuffix(name, path.Ext(name))) || name == "CMakeLists.txt"
	return name == ownName &&
		(!isCommon || printedFolder == "" || ownFolder == "" || path.Base(printedFolder) == path.Base(ownFolder))
}

// InPin returns the clues that point into a submodule: files below a folder of its name, and names in its namespace.
func (f *Finder) InPin(submodule string) (matches []model.CodeMatch) {
	name := path.Base(submodule)
	for i, c := range f.clues {
		if c.Kind == model.FileClue && strings.Contains("/"+c.Text, "/"+name+"/") ||
			c.Kind == model.NameClue && strings.HasPrefix(c.Text+"::", name+"::") {
			matches = append(matches, model.CodeMatch{Clue: i, Kind: model.MovesPin})
		}
	}
	return matches
}
