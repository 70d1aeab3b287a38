package suspects

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rocaudit/store/model"
)

// A suspect's score is the sum, over the clues that it matches, of closeness × place × prominence × rarity.
// That is multiplied by its risk, which is all that orders a range when there is no text.

// closeness is what a match says at best.
var closeness = map[model.MatchKind]float64{
	model.Defines: 1, model.Inside: 0.8, model.Uses: 0.6, model.Beside: 0.5, model.MovesPin: 0.5, model.InFile: 0.25,
}

const (
	halfAtLines   = 30   // an edit so far beside a clue says half as much
	inBuild       = 0.6  // for a match in a build file or a table, against 1 in code
	inSupport     = 0.05 // and in a test or a document
	asideWeight   = 0.3  // of a clue from a line that tells of no failure
	furtherClue   = 0.6  // of each clue outside the best one's scope, or the largest change would always lead
	namedByChange = 0.5  // added to the closeness where the change breaks the name, or changes its default
	namedByTitle  = 0.2  // and where its title has the name

	// What adds to a risk of 1.
	breakRisk, defaultRisk, pinRisk = 0.4, 0.3, 0.3
	tenfoldLinesRisk                = 0.1
	takenBackRisk                   = 1 // with no text only: with one, the order must not rest on hindsight
)

func place(class model.PathClass) float64 {
	switch {
	case class == model.CodeFile || class == model.PublicHeaderFile:
		return 1
	case class.IsTestOrDocument() || class == model.CIFile:
		return inSupport
	}
	return inBuild
}

func (s *suspect) strength(m model.CodeMatch, clue model.Clue) float64 {
	strength := closeness[m.Kind]
	if m.Kind == model.Beside {
		strength /= 1 + float64(m.Distance)/halfAtLines
	}
	if name := lastPart(clue.Text); clue.Kind == model.NameClue {
		isNamed := func(other string) bool { return lastPart(other) == name }
		if slices.ContainsFunc(s.reach.Breaks, isNamed) || slices.ContainsFunc(s.reach.Defaults, isNamed) {
			strength += namedByChange
		}
		if strings.Contains(s.Title, name) {
			strength += namedByTitle
		}
	}
	return strength * place(m.Class)
}

func lastPart(name string) string { return name[strings.LastIndexAny(name, ":.")+1:] }

// weights returns prominence × rarity for each clue, given the total strength of its matches. A frame's prominence
// goes by the frames above it that match something, since the others are of some other library.
func weights(clues []model.Clue, totals []float64) []float64 {
	all := make([]float64, len(clues))
	for i, clue := range clues {
		above := map[int]bool{}
		for j, other := range clues {
			if 0 < other.Frame && other.Frame < clue.Frame && totals[j] > inSupport {
				above[other.Frame] = true
			}
		}
		all[i] = 1 / math.Sqrt(float64(1+len(above))) / math.Sqrt(1+totals[i])
		if clue.IsAside {
			all[i] *= asideWeight
		}
	}
	return all
}

func (s *suspect) risk() float64 {
	risk := 1 + tenfoldLinesRisk*math.Log10(float64(1+s.reach.Lines))
	for _, signal := range []struct {
		names []string
		risk  float64
	}{{s.reach.Breaks, breakRisk}, {s.reach.Defaults, defaultRisk}, {s.reach.Pins, pinRisk}} {
		if len(signal.names) > 0 {
			risk += signal.risk
		}
	}
	return risk
}

// rankByClues keeps each suspect's best match of each clue, the most telling first, and sorts the suspects.
func rankByClues(suspects []*suspect, clues []model.Clue) {
	totals := make([]float64, len(clues))
	for _, s := range suspects {
		strength := func(m model.CodeMatch) float64 { return s.strength(m, clues[m.Clue]) }
		slices.SortStableFunc(s.matches, func(a, b model.CodeMatch) int {
			return cmp.Or(a.Clue-b.Clue, cmp.Compare(strength(b), strength(a)))
		})
		s.matches = slices.CompactFunc(s.matches, func(a, b model.CodeMatch) bool { return a.Clue == b.Clue })
		for _, m := range s.matches {
			totals[m.Clue] += strength(m)
		}
	}
	weight := weights(clues, totals)
	for _, s := range suspects {
		worth := func(m model.CodeMatch) float64 { return s.strength(m, clues[m.Clue]) * weight[m.Clue] }
		slices.SortStableFunc(s.matches, func(a, b model.CodeMatch) int { return cmp.Compare(worth(b), worth(a)) })
		share := 1.0
		for _, m := range s.matches {
			if best := s.matches[0]; m.Scope == best.Scope && m.File == best.File {
				s.score += worth(m)
			} else {
				share *= furtherClue
				s.score += worth(m) * share
			}
		}
		s.score *= s.risk()
	}
	sortByScore(suspects)
}

func rankByRisk(suspects []*suspect) {
	for _, s := range suspects {
		if s.score = s.risk(); len(s.later) > 0 {
			s.score += takenBackRisk
		}
	}
	sortByScore(suspects)
}

// sortByScore puts documents and tests last, however well they match.
func sortByScore(suspects []*suspect) {
	tier := func(s *suspect) int {
		if slices.ContainsFunc(s.matches, func(m model.CodeMatch) bool { return place(m.Class) > inSupport }) {
			return 0
		} else if !s.reach.IsEmpty() {
			return 1
		}
		return 2
	}
	slices.SortFunc(suspects, func(a, b *suspect) int {
		return cmp.Or(tier(a)-tier(b), cmp.Compare(b.score, a.score), cmp.Compare(b.LandedAt, a.LandedAt),
			cmp.Compare(a.Key, b.Key), cmp.Compare(a.Component, b.Component))
	})
}
