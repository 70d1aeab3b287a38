// Package show says which releases have a change.
package show

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/internal/api"
	"rocaudit/reports/internal/query"
	"rocaudit/reports/internal/render"
	"rocaudit/store"
	"rocaudit/store/trial"
)

// Subject is one thing that Show is asked about.
type Subject struct {
	// Name is a SHA, a Change-Id, a ticket, REPO#N or a URL; or the name of a patch.
	Name string
	// IsPatch says that it has been looked up already, as the changes with these keys, by this rule.
	IsPatch bool
	Changes []string
	Rule    trial.PatchRule
	// Try, where a patch has it, looks the patch up and tries it on the releases.
	Try trial.PatchTrier
}

// Options narrow what Show says.
type Options struct {
	Release    string // the one release to answer for
	Components []string
	Now        time.Time
}

// answer is what Show says of one subject.
type answer struct {
	Subject  string          `json:"subject"`
	Answer   string          `json:"answer"`
	Upstream *bool           `json:"upstream,omitempty"` // of a patch
	Rule     trial.PatchRule `json:"rule,omitempty"`
	Keys     []string        `json:"change_keys"`

	Declarations []*api.History `json:"declarations,omitempty"` // of a function, a type and the like

	*triedPatch // nil for anything else

	how     string
	changes []*shownChange
	text    render.Text
}

type answerer struct {
	tx         *store.Tx
	options    Options
	refs       []query.TrackedRef
	release    *query.TrackedRef
	components []string // nil for all
	freshness  query.Freshness
}

// Build says which releases have each subject. If it knows only some of them, it returns the report
// on those together with the error on the others.
func Build(tx *store.Tx, subjects []Subject, options Options) (*render.Document, error) {
	s := &answerer{options: options}
	if err := s.prepare(tx); err != nil {
		return nil, err
	}
	var answers []*answer
	var unanswered []error
	for _, subject := range subjects {
		switch a, err := s.answer(subject); {
		case errors.As(err, &query.NotFoundError{}):
			fresh := s.freshness.For(s.components).Describe(options.Now)
			unanswered = append(unanswered, fmt.Errorf("%w. %s", err, fresh))
		case errors.Is(err, query.ErrUsage):
			unanswered = append(unanswered, err)
		case err != nil:
			return nil, err
		default:
			answers = append(answers, a)
		}
	}
	if len(answers) == 0 {
		return nil, errors.Join(unanswered...)
	}
	return new(s.document(answers)), errors.Join(unanswered...)
}

func (s *answerer) prepare(tx *store.Tx) (err error) {
	s.tx = tx
	if s.refs, err = query.LoadTrackedRefs(tx); err != nil {
		return err
	}
	if s.options.Release != "" {
		release, err := query.FindRelease(s.refs, s.options.Release)
		if s.release = &release; err != nil {
			return err
		}
	}
	if len(s.options.Components) > 0 {
		components, err := query.FindComponents(tx, s.options.Components)
		if s.components = query.ComponentNames(components); err != nil {
			return err
		}
	}
	s.freshness, err = query.LoadFreshness(tx)
	return err
}

var patchRules = map[trial.PatchRule]string{
	trial.SamePatch:      "the same patch",
	trial.NamedInHeader:  "its header names that change, but its lines differ",
	trial.NearPatch:      "a near patch, so compare the two",
	trial.PartOfChange:   "it is a part of that change",
	trial.SeveralChanges: "it combines them",
	trial.InUpstream:     "by its header or its subject, in the upstream of a fork, whose lines are not stored",
}

func (s *answerer) answer(subject Subject) (*answer, error) {
	a := &answer{Subject: subject.Name, Keys: []string{}}
	var f query.Found
	var err error
	if subject.Try != nil {
		if a.triedPatch, err = s.tryPatch(&subject); err != nil {
			return nil, err
		}
	}
	a.Rule = subject.Rule
	if subject.IsPatch {
		if subject.Rule != trial.NoLines {
			a.Upstream, f.How = new(len(subject.Changes) > 0), patchRules[subject.Rule]
		}
		f.Commits, err = query.CommitsWithSHAs(s.tx, subject.Changes)
	} else {
		f, err = query.LookUp(s.tx, subject.Name)
		if errors.As(err, &query.NotFoundError{}) || errors.Is(err, query.ErrUsage) {
			return s.answerDeclared(a, err)
		}
	}
	if err != nil {
		return nil, err
	}
	if a.changes, err = loadShown(s.tx, f.Commits, s.refs); err != nil {
		return nil, err
	}
	if s.components != nil && len(a.changes) > 0 {
		if a.changes = slices.DeleteFunc(a.changes, s.isElsewhere); len(a.changes) == 0 && a.triedPatch != nil {
			a.Upstream, a.Rule, f.How = new(false), "", ""
		} else if len(a.changes) == 0 {
			return nil, query.Usagef("%s is in other components than %s", subject.Name,
				strings.Join(s.components, ", "))
		}
	}
	var upstream render.Text
	if a.triedPatch != nil { // the files answer for the release, so this tells only where the change shipped
		upstream = s.sentence(a)
	}
	for _, c := range a.changes {
		if c.Key != "" {
			a.Keys = append(a.Keys, string(c.Key))
		}
		for i := 0; s.release != nil && i < len(c.Releases); i++ {
			c.Releases[i].ask(*s.release)
		}
	}
	a.how, a.text = f.How, s.sentence(a)
	if a.triedPatch != nil {
		a.text = s.patchSentence(a, upstream)
	}
	a.text = render.Line(render.Plain(a.Subject+": "), a.text)
	a.Answer = a.text.String()
	return a, nil
}

// isElsewhere drops a change's statuses in components that were not asked for, and reports whether none is left.
func (s *answerer) isElsewhere(c *shownChange) bool {
	c.Releases = slices.DeleteFunc(c.Releases, func(st *releaseStatus) bool {
		return !slices.Contains(s.components, st.Component)
	})
	return len(c.Releases) == 0
}
