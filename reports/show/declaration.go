package show

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"rocaudit/reports/api"
	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// answerDeclared answers for a name that some component declares. If none does, it returns the error that says
// why the name is nothing else either.
func (s *answerer) answerDeclared(a *answer, nothingElse error) (_ *answer, err error) {
	if a.Declarations, err = api.LookUp(s.tx, a.Subject, s.Components, s.Refs); err != nil {
		return nil, err
	}
	if len(a.Declarations) == 0 {
		return nil, s.notDeclared(a.Subject, nothingElse)
	}
	if s.version != nil {
		components := lists.Map(a.Declarations, func(h *api.History) string { return h.Component })
		if err := s.version.Require(components); err != nil {
			return nil, err
		}
	}
	var sentences []render.Text
	for _, history := range a.Declarations {
		if !slices.ContainsFunc(a.Declarations, history.Repeats) {
			sentences = append(sentences, history.Sentence(s.version))
		}
		for _, event := range history.Events {
			for _, key := range event.ChangeKeys {
				if !slices.Contains(a.Keys, key) {
					a.Keys = append(a.Keys, key)
				}
			}
		}
	}
	a.text = render.Join(" ", lists.First(sentences, mostSentences)...)
	if more := len(sentences) - mostSentences; more > 0 {
		a.text = append(a.text, render.Plainf(" %d more have that name.", more)...)
	}
	a.Answer = a.text.String()
	return a, nil
}

func (s *answerer) notDeclared(name string, nothingElse error) error {
	if !codeName.MatchString(name) {
		return nothingElse
	}
	unread, err := query.UnreadComponents(s.tx)
	if len(unread) > 0 {
		nothingElse = fmt.Errorf("%w\nWhat the files of %s declare is unknown; run sync", nothingElse,
			render.InWords(unread))
	}
	return cmp.Or(err, fmt.Errorf("%w\nIf it is a name in the code: rocaudit report changes --code %s",
		nothingElse, render.ShellWord(name)))
}

var codeName = regexp.MustCompile(`^[A-Za-z_][\w:.@]*$`)

// mostSentences is for a short C++ name, which many classes can have.
const mostSentences = 3

func (a *answer) declarationBlocks() (blocks []render.Block) {
	for _, history := range a.Declarations {
		blocks = append(blocks, history.Blocks()...)
	}
	return blocks
}

// declarationRecords gives a row for each change that added, changed or removed the name.
func (a *answer) declarationRecords(add func(component string, fields ...string)) {
	for _, history := range a.Declarations {
		for _, event := range history.Events {
			causes := event.Changes
			if len(causes) == 0 {
				causes = []api.Cause{{Change: &query.Change{}}}
			}
			for _, cause := range causes {
				add(history.Component, a.Subject, cause.Key, cause.Title, history.Component, string(event.What),
					event.In, "", "", string(history.Kind))
			}
		}
	}
}
