// Package derive calls the rules on the facts, decides what a later sync must redo, and writes the tables.
//
// Each step takes the value that the step before gave, and returns its own: known, graph, folded, described, followed.
// A step queues its rows with the writer, which stores them beside the later steps. So no value changes once it is
// returned.
package derive

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/rules/api"
	"rocaudit/ingest/rules/category"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/person"
	"rocaudit/ingest/rules/pin"
	"rocaudit/ingest/rules/release"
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
	Nightlies  pin.Schedule
}

// known is what every step may read: the settings and the facts.
type known struct {
	Rules
	tx       *store.Tx
	h        *history.History
	contents *facts.Contents
}

// Update brings the stored conclusions up to date with a history, and returns the warnings that are new.
// It reads from the repositories what the database does not yet hold of trees and files.
func Update(tx *store.Tx, h *history.History, rules Rules, repos []*git.Repo) (warnings []string, err error) {
	if err := prepare(tx, h); err != nil {
		return nil, err
	}
	if err := facts.SaveGraph(tx, h, rules.Digest); err != nil {
		return nil, err
	}
	afresh, err := begin(tx, rules.Digest)
	if err != nil {
		return nil, err
	}
	k, w := &known{rules, tx, h, facts.NewContents(tx, repos)}, newWriter(tx, afresh)
	warnings, err = k.conclude(w)
	if err := cmp.Or(err, w.wait(), h.Err(), k.contents.Err()); err != nil {
		return nil, err
	}
	if err := finish(tx, rules.Digest); err != nil {
		return nil, err
	}
	return k.saveWarnings(warnings)
}

// prepare gives a history its repositories, and says what each of them reaches.
func prepare(tx *store.Tx, h *history.History) (err error) {
	if h.Repos, err = facts.LoadRepos(tx); err != nil {
		return err
	}
	if h.Summarize(); h.Err() != nil {
		return h.Err()
	}
	h.MarkReachable()
	h.MarkUpstream()
	return nil
}

// conclude returns the warnings of the rules.
func (k *known) conclude(w *writer) (warnings []string, err error) {
	// These see every commit in each sync that read something, so they load no commit that is old.
	g := k.newGraph()
	g.saveRefKinds(w)
	g.saveComponents(w)
	branches := g.findBranches(w)
	if err := g.followPulls(); err != nil {
		return nil, err
	}
	people, err := g.findPeople(w)
	if err := cmp.Or(err, g.saveNewMerges(w)); err != nil {
		return nil, err
	}

	// These fold the dirty commits again, with whatever those bear on.
	f, err := g.fold(w, branches, people)
	if err != nil {
		return nil, err
	}
	f.savePlaces(w, branches)
	f.saveQuotedIssues(w)
	if err := cmp.Or(f.savePulls(w), f.saveRewrites(w)); err != nil {
		return nil, err
	}

	// These redo each component whose inputs have changed.
	pins, err := g.followPins()
	if err != nil {
		return nil, err
	}
	savePins(w, pins)
	inputs := componentInputs{g.asInput(), f.asInput(), g.extraInput(pins.Releases)}
	d, err := inputs.describe(w)
	if err := cmp.Or(err, saveFirstBuilds(w, inputs.changes, pins)); err != nil {
		return nil, err
	}
	d.saveCredits(w, people)
	r := d.findReleases(w)
	r.findSiblingGaps(w)
	r.findForks(w)
	r.findNotes(w)
	if err := r.saveChangeRows(w, people); err != nil {
		return nil, err
	}
	// This takes the longest and no other step needs it, so all else is stored while it runs.
	return slices.Concat(g.layout.Warnings, people.Warnings), r.findInterfaces(w)
}
