// Package derive draws the conclusions from the facts and the settings, stage by stage, and stores them.
package derive

import (
	"cmp"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/parse/paths"
	"rocaudit/ingest/rules/api"
	"rocaudit/ingest/rules/category"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/person"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/rules/release/gaps"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
)

// Rules are the settings, made ready for use.
type Rules struct {
	Digest     string // differs whenever the same facts could give other conclusions
	Parser     *message.Parser
	Names      release.Names
	Classifier *category.Classifier
	Overrides  []change.Override
	People     person.Settings
	API        []api.Rule
}

// drawing is one run of the stages: what they start from, and what each leaves for those after it.
type drawing struct {
	Rules
	tx       *store.Tx
	h        *history.History
	contents *facts.Contents
	afresh   bool // nothing that earlier runs stored is relied on

	// Of all commits.
	layout        *component.Layout
	commitsByRepo [][]history.ID
	kinds         [][]tracked.Kind // by repository and ref
	branches      branches
	people        *person.Directory
	places        []digest      // by commit
	states        []commitState // by commit, as the last run left them
	changes       *change.Changes
	unnamed       map[[2]change.ID]bool // the squashes that only heads and branches show, with what they contain
	inputs        []digest              // by component

	refolded []change.ID // the changes of the refolded commits, by number
	working  []change.ID // those, and the changes of the components in redo, by number

	// Of the changes in working.
	homes      [][]component.Home    // by change
	classes    map[int32]paths.Class // by path
	categories []category.Category   // by change
	fixes      []category.Symptom    // by change; "" for what is no fix

	// These are set for the saves that follow dropsStage.
	drops        map[change.ID]bool // the squashed drops
	flippedDrops []change.ID        // not refolded, but a drop in only one of this run and the last

	// The fields below hold nothing of a component that is not in redo.
	redo      []*component.Component               // those whose inputs differ from the last run's
	changesOf map[*component.Component][]change.ID // earliest first
	releases  *release.Releases
	apis      []componentAPI
	notes     []componentNotes
	gaps      []gaps.InSibling
	forks     []*fork
}

// Draw brings the stored conclusions up to date with a history, and returns the warnings that are new.
// It reads from the repositories what the database does not yet hold of trees and files.
func Draw(tx *store.Tx, h *history.History, rules Rules, repos []*git.Repo) (warnings []string, err error) {
	if h.Repos, err = facts.LoadRepos(tx); err != nil {
		return nil, err
	}
	if h.Outline(); h.Err() != nil {
		return nil, h.Err()
	}
	if err := facts.SaveGraph(tx, h, rules.Digest); err != nil {
		return nil, err
	}
	h.MarkReachable()
	h.MarkUpstream()
	c := &drawing{Rules: rules, tx: tx, h: h, contents: facts.NewContents(tx, repos)}
	if err := c.begin(); err != nil {
		return nil, err
	}
	if err := cmp.Or(c.runAll(), h.Err()); err != nil {
		return nil, err
	}
	if err := c.finish(); err != nil {
		return nil, err
	}
	return c.saveWarnings()
}

// runAll takes the large page cache only where it writes whole tables and builds their indexes.
func (c *drawing) runAll() error {
	if c.afresh {
		return c.run(stages)
	}
	return c.tx.WithSmallCache(func() error { return c.run(stages) })
}

// run stores each stage's result while the next stages are drawn.
func (c *drawing) run(stages []stage) error {
	drawn, saved := make(chan stage, len(stages)), make(chan error)
	go func() { saved <- c.saveAll(drawn) }()
	var err error
	for _, s := range stages {
		if s.draw != nil {
			if err = s.draw(c); err != nil {
				break
			}
		}
		drawn <- s
	}
	close(drawn)
	return cmp.Or(err, <-saved)
}

func (c *drawing) saveAll(drawn <-chan stage) error {
	for s := range drawn {
		for _, save := range s.saves {
			if err := save(c); err != nil {
				return err
			}
		}
	}
	return nil
}
