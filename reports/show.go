package reports

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/internal/render"
	"rocaudit/store"
)

// Subject is one thing that Show is asked about.
type Subject struct {
	// Name is a SHA, a Change-Id, a ticket, REPO#N or a URL; or the name of a patch.
	Name string
	// IsPatch says that it has been looked up already, as the changes with these keys, by this rule.
	IsPatch bool
	Changes []string
	Rule    string
}

// ShowOptions narrow what Show says.
type ShowOptions struct {
	Release    string // the one release to answer for
	Components []string
	Now        time.Time
}

// answer is what Show says of one subject.
type answer struct {
	Subject  string   `json:"subject"`
	Answer   string   `json:"answer"`
	Upstream *bool    `json:"upstream,omitempty"` // of a patch
	Rule     string   `json:"rule,omitempty"`
	Keys     []string `json:"change_keys"`

	how     string
	changes []*shownChange
	text    render.Text
}

type shower struct {
	tx         *store.Tx
	options    ShowOptions
	targets    []target
	release    *target
	components []string // nil for all
	freshness  freshness
}

// Show says which releases have each subject. If it knows only some of them, it returns the report
// on those together with the error on the others.
func Show(ctx context.Context, db *store.DB, subjects []Subject, options ShowOptions) (*Report, error) {
	var answers []*answer
	var unanswered []error
	s := &shower{options: options}
	err := db.Transact(ctx, func(tx *store.Tx) error {
		if err := s.prepare(tx); err != nil {
			return err
		}
		for _, subject := range subjects {
			switch a, err := s.answer(subject); {
			case errors.As(err, &notFound{}):
				unanswered = append(unanswered, fmt.Errorf("%w. %s", err, s.freshness.describe(options.Now)))
			case errors.Is(err, ErrUsage):
				unanswered = append(unanswered, err)
			case err != nil:
				return err
			default:
				answers = append(answers, a)
			}
		}
		return nil
	})
	if err != nil || len(answers) == 0 {
		return nil, errors.Join(err, errors.Join(unanswered...))
	}
	return &Report{document: s.document(answers)}, errors.Join(unanswered...)
}

func (s *shower) prepare(tx *store.Tx) (err error) {
	s.tx = tx
	if s.targets, err = loadTargets(tx); err != nil {
		return err
	}
	if s.options.Release != "" {
		release, err := findRelease(s.targets, s.options.Release)
		if s.release = &release; err != nil {
			return err
		}
	}
	if len(s.options.Components) > 0 {
		components, err := findComponents(tx, s.options.Components)
		if s.components = componentNames(components); err != nil {
			return err
		}
	}
	s.freshness, err = loadFreshness(tx)
	return err
}

// noLines stands in place of a rule for a patch that cannot be looked up.
const noLines = "no-lines"

var patchRules = map[string]string{
	"patch":   "the same patch",
	"header":  "its header names that change, but its lines differ",
	"near":    "a near patch, so compare the two",
	"part":    "it is a part of that change",
	"several": "it combines them",
}

func (s *shower) answer(subject Subject) (*answer, error) {
	a := &answer{Subject: subject.Name, Rule: subject.Rule, Keys: []string{}}
	var f found
	var err error
	if subject.IsPatch {
		if subject.Rule != noLines {
			a.Upstream, f.how = new(len(subject.Changes) > 0), patchRules[subject.Rule]
		}
		f.commits, err = store.Column[int64](s.tx, `SELECT change FROM derived_changes WHERE key`+amongShown, jsonList(subject.Changes))
	} else {
		f, err = lookUp(s.tx, subject.Name)
	}
	if err != nil {
		return nil, err
	}
	if a.changes, err = loadShown(s.tx, f.commits, s.targets); err != nil {
		return nil, err
	}
	if s.components != nil && len(a.changes) > 0 {
		if a.changes = slices.DeleteFunc(a.changes, s.isElsewhere); len(a.changes) == 0 {
			return nil, usagef("%s is in other components than %s", subject.Name, strings.Join(s.components, ", "))
		}
	}
	for _, c := range a.changes {
		if c.Key != "" {
			a.Keys = append(a.Keys, string(c.Key))
		}
		for i := 0; s.release != nil && i < len(c.Releases); i++ {
			c.Releases[i].ask(*s.release)
		}
	}
	a.how, a.text = f.how, s.sentence(a)
	a.Answer = a.text.String()
	return a, nil
}

// isElsewhere also drops what the change has to say of other components.
func (s *shower) isElsewhere(c *shownChange) bool {
	c.Releases = slices.DeleteFunc(c.Releases, func(st *standing) bool { return !slices.Contains(s.components, st.Component) })
	return len(c.Releases) == 0
}
