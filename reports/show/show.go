// Package show says which releases have a change.
package show

import (
	"cmp"
	"slices"
	"time"

	"rocaudit/reports/api"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Options narrow what Show says.
type Options struct {
	Release    string // the one version to answer for
	Components []string
	Now        time.Time
}

// answer is what Show says of one subject.
type answer struct {
	Subject  string          `json:"subject"`
	Answer   string          `json:"answer"`
	Upstream *bool           `json:"upstream,omitempty"` // of a patch
	Rule     model.PatchRule `json:"rule,omitempty"`
	Keys     []string        `json:"change_keys"`

	Declarations []*api.History `json:"declarations,omitempty"` // of a function, a type and the like
	Build        *query.Build   `json:"build,omitempty"`        // of a version that pins

	*triedPatch // nil for anything else

	showsPins bool
	how       string
	changes   []*shownChange
	text      render.Text
}

type answerer struct {
	*query.Asking
	tx      *store.Tx
	now     time.Time
	version *query.Version            // the one to answer for, or nil
	pinners map[string][]query.Pinner // by component
}

// Build says which releases have each subject. If it knows only some of them, it returns the report
// on those together with the error on the others.
func Build(tx *store.Tx, subjects []model.Subject, options Options) (*render.Document, error) {
	s, err := newAnswerer(tx, options)
	if err != nil {
		return nil, err
	}
	var answers []*answer
	for _, subject := range subjects {
		switch a, err := s.answer(subject); {
		case query.IsUnanswerable(err):
			s.PassOver(err, s.Freshness.For(s.Components), s.now)
		case err != nil:
			return nil, err
		default:
			answers = append(answers, a)
		}
	}
	if len(answers) == 0 {
		return nil, s.Unanswered()
	}
	return new(s.document(answers)), s.Unanswered()
}

func newAnswerer(tx *store.Tx, options Options) (*answerer, error) {
	asking, err := query.NewAsking(tx, options.Components)
	if err != nil {
		return nil, err
	}
	s := &answerer{Asking: asking, tx: tx, now: options.Now}
	if options.Release != "" {
		if s.version, err = query.FindVersion(tx, options.Release, s.Components...); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *answerer) answer(subject model.Subject) (*answer, error) {
	a := &answer{Subject: subject.Name, Keys: []string{}}
	if subject.Judge == nil && query.IsBuildName(subject.Name) {
		return s.answerVersion(a, nil)
	}
	commits, err := s.lookUp(a, subject)
	if subject.Judge == nil && query.IsUnanswerable(err) {
		declared, err := s.answerDeclared(a, err)
		if query.IsUnanswerable(err) {
			return s.answerVersion(a, err)
		}
		return declared, err
	} else if err != nil {
		return nil, err
	}
	if a.changes, err = loadShown(s.tx, commits, s.Refs); err != nil {
		return nil, err
	}
	if err := s.narrowToComponents(a); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.requireVersion(a.changes), s.loadBuilds(a.changes)); err != nil {
		return nil, err
	}
	s.conclude(a)
	return a, nil
}

// requireVersion has the version worked out in no more components than the changes have.
func (s *answerer) requireVersion(changes []*shownChange) error {
	components := []string{}
	for _, c := range changes {
		for _, st := range c.Releases {
			components = append(components, st.Component)
		}
	}
	if s.version == nil {
		return nil
	}
	return s.version.Require(components)
}

// lookUp returns the commits that a subject stands for, and notes in the answer how they were found.
func (s *answerer) lookUp(a *answer, subject model.Subject) (commits []int64, err error) {
	if subject.Judge != nil {
		return s.tryPatch(a, subject.Judge)
	}
	found, err := query.LookUp(s.tx, subject.Name)
	if a.how = found.How; err != nil {
		return nil, err
	}
	return found.Commits, s.addBuild(a, found.SHA)
}

// narrowToComponents fails if nothing is left, except for a patch that was tried: its verdict still stands.
func (s *answerer) narrowToComponents(a *answer) error {
	if s.Components == nil || len(a.changes) == 0 {
		return nil
	}
	a.changes = slices.DeleteFunc(a.changes, s.isElsewhere)
	if len(a.changes) > 0 {
		return nil
	}
	if a.triedPatch == nil {
		return s.Elsewhere(a.Subject)
	}
	a.Upstream, a.Rule, a.how = new(false), "", ""
	return nil
}

// conclude answers for the release that was asked about, and writes the answer's sentence.
func (s *answerer) conclude(a *answer) {
	var upstream render.Text
	if a.triedPatch != nil { // the files answer for the release, so this tells only where the change shipped
		upstream = s.sentence(a)
	}
	for _, c := range a.changes {
		if c.Key != "" {
			a.Keys = append(a.Keys, string(c.Key))
		}
		if s.version != nil {
			for _, st := range c.Releases {
				st.ask(s.version)
			}
		}
	}
	text := s.sentence(a)
	if a.triedPatch != nil {
		text = s.patchSentence(a, upstream)
	} else if len(a.changes) == 1 {
		text = render.Line(text, s.buildsSentence(a.changes[0]))
	}
	a.text = render.Line(render.Plain(a.Subject+": "), text)
	a.Answer = a.text.String()
}

// isElsewhere drops a change's statuses in components that were not asked for, and reports whether none is left.
func (s *answerer) isElsewhere(c *shownChange) bool {
	c.Releases = slices.DeleteFunc(c.Releases, func(st *releaseStatus) bool {
		return !slices.Contains(s.Components, st.Component)
	})
	return len(c.Releases) == 0
}
