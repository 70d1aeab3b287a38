package clue

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"rocaudit/ingest/parse/code"
	"rocaudit/ingest/parse/diff"
	"rocaudit/store/model"
)

// longestEdit is how much of an edited line a match quotes.
const longestEdit = 160

// closest orders the kinds of matches.
var closest = []model.MatchKind{model.Defines, model.Inside, model.Uses, model.Beside, model.InFile}

// InEdit returns how close an edit of a file comes to each clue. It is false for texts too large to compare.
func (f *Finder) InEdit(file string, before, after Source) (matches []model.CodeMatch, ok bool) {
	var files []int
	for i, c := range f.clues {
		if c.Kind == model.FileClue && isFile(c.Text, file) {
			files = append(files, i)
		}
	}
	if len(files)+len(before.hits)+len(after.hits) == 0 {
		return nil, true
	}
	d, ok := diff.CompareWhole(before.content, after.content)
	language := code.LanguageOf(file)
	added := side{Source: after, language: language, lines: d.New, sign: "+"}
	deleted := side{Source: before, language: language, lines: d.Old, sign: "-"}
	for _, h := range d.Hunks {
		isLayout := language == code.C &&
			bytes.Equal(withoutSpace(d.Old[h.OldStart:h.OldEnd]), withoutSpace(d.New[h.NewStart:h.NewEnd]))
		added.mark(h.NewStart, h.NewEnd, isLayout)
		deleted.mark(h.OldStart, h.OldEnd, isLayout)
	}
	best := map[int]model.CodeMatch{}
	for _, s := range []side{added, deleted} {
		for _, m := range s.matches(f.clues, file, files) {
			if old, has := best[m.Clue]; !has || cmp.Or(
				slices.Index(closest, m.Kind)-slices.Index(closest, old.Kind), m.Distance-old.Distance) < 0 {
				best[m.Clue] = m
			}
		}
	}
	return slices.SortedFunc(maps.Values(best), func(a, b model.CodeMatch) int { return a.Clue - b.Clue }), ok
}

func withoutSpace(lines [][]byte) []byte {
	return slices.Concat(bytes.Fields(slices.Concat(lines...))...)
}

// side is the old or the new half of an edit.
type side struct {
	Source
	language code.Language
	lines    [][]byte
	sign     string
	edited   []int // in order, without the idle ones
	idle     []int // comments, and lines that were only laid out anew: they can cause no failure
	scopes   []code.Scope
}

func (s *side) mark(start, end int, isLayout bool) {
	for line := start; line < end; line++ {
		if isLayout || s.language.IsBlankOrComment(s.lines[line]) {
			s.idle = append(s.idle, line)
		} else {
			s.edited = append(s.edited, line)
		}
	}
}

// nearest returns the edited line from start up to end that is nearest to a line.
func (s *side) nearest(line, start, end int) (int, bool) {
	next, _ := slices.BinarySearch(s.edited, min(max(line, start), end))
	best := -1
	for _, edited := range s.edited[max(next-1, 0):min(next+1, len(s.edited))] {
		if start <= edited && edited < end && (best < 0 || edited-line < line-best) {
			best = edited
		}
	}
	return best, best >= 0
}

func (s *side) isEdited(line int) bool {
	_, is := slices.BinarySearch(s.edited, line)
	return is
}

func (s *side) matches(clues []model.Clue, file string, files []int) (matches []model.CodeMatch) {
	if len(s.edited) > 0 && len(s.hits)+len(files) > 0 {
		s.scopes = code.Scopes(file, s.content, func(start, end int) bool {
			_, isEdited := s.nearest(start, start, end)
			return isEdited || slices.ContainsFunc(s.hits, func(h hit) bool { return start <= h.line && h.line < end })
		})
	}
	for _, h := range s.hits {
		if kind, edited := s.relate(h, clues[h.clue], file); kind != "" {
			matches = append(matches, s.match(h.clue, kind, edited, h.line))
		}
	}
	for _, i := range files {
		// The line has drifted between this commit and the version that failed, but mostly within its function.
		line := clues[i].Line - 1
		if edited, is := s.besideOf(line); is {
			matches = append(matches, s.match(i, model.Beside, edited, line))
		} else if edited, is := s.nearest(line, 0, len(s.lines)); is {
			matches = append(matches, s.match(i, model.InFile, edited, line))
		}
	}
	return matches
}

// relate returns what the edit has to do with a line that has a clue, if anything, and by which of its own lines.
func (s *side) relate(h hit, clue model.Clue, file string) (model.MatchKind, int) {
	isName, line := clue.Kind == model.NameClue, s.lines[h.line]
	owners, name := splitName(clue.Text)
	// A plain word such as "init" stands for a method only together with its class or its file.
	isPlain := isName && !compound.MatchString(name)
	if isPlain && clue.File != "" && !isFile(clue.File, file) ||
		clue.Kind != model.TextClue && s.language.IsBlankOrComment(line) {
		return "", 0
	}
	for _, scope := range s.scopes {
		_, own := splitName(scope.Name)
		if !isName || !slices.Contains(scope.Heads, h.line) || own != name && scope.Kind != code.Condition {
			continue
		} else if scope.Kind != code.Condition && !scope.IsNamed(clue.Text) {
			return "", 0 // another's method of that name
		}
		switch edited, is := s.nearest(h.line, scope.Start, scope.End); {
		case !is || scope.Kind == code.Condition && edited == h.line:
		case scope.Kind == code.Condition: // which may be around a whole file, so that nearness counts
			return model.Beside, edited
		case slices.Contains(scope.Heads, edited):
			return model.Defines, edited
		default:
			return model.Inside, edited
		}
	}
	if _, owner := splitName(owners); isPlain && owner != "" && !code.Has(line, owner) {
		return "", 0
	}
	_, isIdle := slices.BinarySearch(s.idle, h.line)
	switch {
	case s.isEdited(h.line) && (clue.Kind == model.MessageClue || isName && s.declares(h, name)):
		return model.Defines, h.line
	case s.isEdited(h.line) || isIdle && clue.Kind == model.TextClue:
		return model.Uses, h.line
	}
	if edited, is := s.besideOf(h.line); is {
		return model.Beside, edited
	}
	return "", 0
}

// declares is false of a function's own variables, of a name in quotes, and of a keyword argument.
func (s *side) declares(h hit, name string) bool {
	scope, line := s.around(h.line), s.lines[h.line]
	if s.language != code.C && h.offset > 0 {
		return false
	}
	return (scope.Name == "" || scope.Kind != code.Function) && bytes.Count(line[:h.offset], []byte(`"`))%2 == 0 &&
		code.Declares(line, h.offset, []byte(name))
}

func splitName(qualified string) (owners, name string) {
	at := strings.LastIndex(qualified, "::")
	if at < 0 {
		return "", qualified
	}
	return qualified[:at], qualified[at+len("::"):]
}

// around returns the innermost function or type around a line.
func (s *side) around(line int) (innermost code.Scope) {
	for _, scope := range s.scopes {
		if scope.Kind != code.Condition && scope.Has(line) {
			innermost = scope
		}
	}
	return innermost
}

// besideOf returns an edit of the function around a line, of the members around it, or of an #if that decides on it.
func (s *side) besideOf(line int) (int, bool) {
	scope := s.around(line)
	if edited, is := s.nearest(line, scope.Start, scope.End); is && s.around(edited).Start == scope.Start {
		return edited, true
	}
	for _, scope := range slices.Backward(s.scopes) {
		if at := slices.IndexFunc(scope.Heads, s.isEdited); scope.Kind == code.Condition && scope.Has(line) && at >= 0 {
			return scope.Heads[at], true
		}
	}
	return 0, false
}

func (s *side) match(clue int, kind model.MatchKind, edited, line int) model.CodeMatch {
	text, scope := bytes.TrimSpace(s.lines[edited]), s.around(edited).Name
	for _, condition := range s.scopes {
		if kind == model.Beside && condition.Kind == code.Condition && slices.Contains(condition.Heads, line) {
			scope = condition.Name
		}
	}
	return model.CodeMatch{
		Clue: clue, Kind: kind, Scope: scope, Line: edited + 1, Distance: max(edited-line, line-edited),
		Edit: s.sign + " " + strings.ToValidUTF8(string(text[:min(len(text), longestEdit)]), ""),
	}
}
