package suspects

import (
	"slices"
	"testing"

	"rocaudit/reports/query"
	"rocaudit/store/model"
)

func TestWhichSuspectComesFirst(t *testing.T) {
	const plain, common, upper, lower, aside = 0, 1, 2, 3, 4
	clues := []model.Clue{
		{Kind: model.NameClue, Text: "open_door"}, {Kind: model.NameClue, Text: "log_line"},
		{Kind: model.NameClue, Text: "heat_up", Frame: 1}, {Kind: model.NameClue, Text: "run_all", Frame: 2},
		{Kind: model.NameClue, Text: "load_settings", IsAside: true},
	}
	edits := func(clue int, kind model.MatchKind, more ...func(*suspect)) *suspect {
		s := &suspect{
			Change: &query.Change{}, reach: query.Reach{Lines: 10},
			matches: []model.CodeMatch{{Clue: clue, Kind: kind, Class: model.CodeFile}},
		}
		for _, option := range more {
			option(s)
		}
		return s
	}
	breaks := func(s *suspect) { s.reach.Breaks = []string{"door_t"} }
	movesPin := func(s *suspect) { s.reach.Pins = []string{"third/fans"} }
	far := func(s *suspect) { s.matches[0].Distance = 100 }
	inCI := func(s *suspect) { s.matches[0].Class = model.CIFile }
	for _, c := range []struct {
		story         string
		first, second *suspect
	}{
		{"a definition before a use", edits(plain, model.Defines), edits(plain, model.Uses)},
		{"a rare name before a common one", edits(plain, model.Uses), edits(common, model.Uses)},
		{"an upper frame before a lower one", edits(upper, model.Inside), edits(lower, model.Inside)},
		{"the failure before the lines around it", edits(plain, model.Uses), edits(aside, model.Defines)},
		{"a near edit before a far one", edits(plain, model.Beside), edits(plain, model.Beside, far)},
		{"a break of the interface counts", edits(plain, model.Uses, breaks), edits(plain, model.Uses)},
		{"so does a moved pin", edits(plain, model.Uses, movesPin), edits(plain, model.Uses)},
		{"the product before all else", edits(aside, model.InFile), edits(plain, model.Defines, inCI)},
	} {
		all := []*suspect{c.second, c.first, edits(common, model.InFile)}
		if rankByClues(all, clues); slices.Index(all, c.first) > slices.Index(all, c.second) {
			t.Errorf("%s: it scores %.2f against %.2f", c.story, c.first.score, c.second.score)
		}
	}
}
