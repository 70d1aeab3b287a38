package show

import (
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// triedPatch is what the files say of a patch.
type triedPatch struct {
	AtRelease []*atRelease `json:"at_release"` // the release that was asked about, or else the newest
	Story     []chapter    `json:"story"`      // without --release

	// NewerCommit is one that the patch names, and that may have come after the end of the data.
	NewerCommit model.Optional `json:"newer_commit"`
}

// atRelease is a patch on one release of one component.
type atRelease struct {
	Component model.Optional     `json:"component"` // null if none has its files
	Tag       model.Optional     `json:"tag"`
	Verdict   model.Verdict      `json:"verdict"`
	Reason    model.Optional     `json:"reason"` // why it is unknown
	Hunks     []model.HunkResult `json:"hunks"`
	Keys      []string           `json:"change_keys"`

	causes []*query.Change // in the order of Keys
}

// chapter is a run of a component's releases that have one verdict, or its mainline.
type chapter struct {
	Component  string        `json:"component"`
	Verdict    model.Verdict `json:"verdict"`
	First      string        `json:"first"`
	Last       string        `json:"last"`
	IsMainline bool          `json:"mainline"`
}

func idOf(ref query.TrackedRef) model.RefID {
	return model.RefID{Component: ref.Component, Position: ref.Position}
}

// refsToTry returns the one version that was asked about, or else all of a component's and its newest mainline.
// explained is the one of them whose hunks are shown: the newest release, if there is any.
func (s *answerer) refsToTry(component string) (all []query.TrackedRef, explained *query.TrackedRef) {
	releases := query.RefsOf(s.Refs, component, model.Release)
	if s.version != nil {
		if own := s.version.In(component); own != nil {
			return []query.TrackedRef{*own}, own
		}
		return nil, nil
	}
	mainlines := query.RefsOf(s.Refs, component, model.Mainline)
	if all = slices.Concat(releases, mainlines[max(len(mainlines)-1, 0):]); len(all) == 0 {
		return nil, nil
	}
	return all, &all[max(len(releases)-1, 0)]
}

func (s *answerer) patchQuestion() model.PatchQuestion {
	question := model.PatchQuestion{Components: s.Components}
	for i, ref := range s.Refs {
		if i > 0 && ref.Component == s.Refs[i-1].Component {
			continue
		}
		all, explained := s.refsToTry(ref.Component)
		for _, own := range all {
			question.Refs = append(question.Refs, idOf(own))
		}
		if explained != nil {
			question.Explain = append(question.Explain, idOf(*explained))
		}
	}
	return question
}

// tryPatch tries a patch on the releases, and returns the commits that it is upstream.
func (s *answerer) tryPatch(a *answer, judge model.PatchJudge) ([]int64, error) {
	if s.version != nil {
		if err := s.version.Require(s.Components); err != nil {
			return nil, err
		}
	}
	answer, err := judge(s.patchQuestion())
	if err != nil {
		return nil, err
	}
	tried := &triedPatch{Story: []chapter{}}
	if a.triedPatch, a.Rule = tried, answer.Rule; a.Rule != model.PatchHasNoLines {
		a.Upstream, a.how = new(len(answer.Changes) > 0), patchRules[a.Rule]
	}
	if end := s.Freshness.For(answer.Components).NewestCommit; answer.WrittenAt == 0 || answer.WrittenAt > int64(end) {
		tried.NewerCommit = model.Optional(answer.UnknownSHA)
	}
	if answer.Unknown != "" {
		tried.AtRelease = append(tried.AtRelease, s.unknownAt("", answer.Unknown))
	}
	for _, component := range answer.Components {
		if err := s.addResults(tried, component, answer); err != nil {
			return nil, err
		}
	}
	return query.CommitsWithSHAs(s.tx, answer.Changes)
}

// addResults adds how a patch fared in one component.
func (s *answerer) addResults(tried *triedPatch, component string, answer model.PatchAnswer) error {
	refs, explained := s.refsToTry(component)
	if explained == nil {
		tried.AtRelease = append(tried.AtRelease, s.unknownAt(component, s.whyNotTried(component)))
		return nil
	}
	if s.version == nil {
		for _, ref := range refs {
			tried.tell(ref, answer.Results[idOf(ref)].Verdict)
		}
	}
	at, err := s.atRelease(*explained, answer.Results[idOf(*explained)])
	tried.AtRelease = append(tried.AtRelease, at)
	return err
}

func (s *answerer) whyNotTried(component string) string {
	if s.version == nil {
		return component + " has neither a release nor a mainline"
	}
	return s.version.WhyNot(component)
}

func (s *answerer) unknownAt(component, reason string) *atRelease {
	at := &atRelease{
		Component: model.Optional(component), Verdict: model.Undecided, Reason: model.Optional(reason),
		Hunks: []model.HunkResult{}, Keys: []string{},
	}
	if s.version != nil {
		at.Tag = model.Optional(s.version.Name)
	}
	return at
}

// tell adds a ref's verdict to the patch's Story, and joins it to a run of releases with the same verdict. Releases
// before the first that the patch fits are dropped.
func (p *triedPatch) tell(ref query.TrackedRef, verdict model.Verdict) {
	own := p.storyOf(ref.Component)
	next := chapter{ref.Component, verdict, ref.Name, ref.Name, ref.Kind == model.Mainline}
	last := len(p.Story) - 1
	switch {
	case ref.OfPredecessor && verdict == model.Gone: // it may have another part of the code
	case len(own) > 0 && p.Story[last].Verdict == verdict && !next.IsMainline:
		p.Story[last].Last = ref.Name
	case len(own) == 1 && !fits(own[0].Verdict) && !next.IsMainline:
		p.Story[last] = next
	default:
		p.Story = append(p.Story, next)
	}
}

func fits(verdict model.Verdict) bool {
	return verdict == model.Applies || verdict == model.Present || verdict == model.Partly
}

func (p *triedPatch) storyOf(component string) []chapter {
	return lists.Where(p.Story, func(c chapter) bool { return c.Component == component })
}

func (s *answerer) atRelease(ref query.TrackedRef, result model.PatchResult) (*atRelease, error) {
	at := &atRelease{
		Component: model.Optional(ref.Component), Tag: model.Optional(ref.Name), Verdict: result.Verdict,
		Keys: []string{},
	}
	for _, h := range result.Hunks {
		h.Changes = append([]string{}, h.Changes...)
		at.Hunks = append(at.Hunks, h)
		for _, key := range h.Changes {
			if !slices.Contains(at.Keys, key) {
				at.Keys = append(at.Keys, key)
			}
		}
		if h.State == model.Undecided && at.Verdict == model.Undecided && at.Reason == "" {
			at.Reason = h.Note
		}
	}
	ids, err := query.ChangesWithKeys(s.tx, at.Keys)
	if err != nil {
		return nil, err
	}
	changes, err := query.LoadChanges(s.tx, ids, query.Summary, query.Copy, query.ReleaseStatus)
	for _, key := range at.Keys {
		isOwn := func(c *query.Change) bool { return c.Key == key && c.Component == ref.Component }
		if i := slices.IndexFunc(changes, isOwn); i >= 0 {
			at.causes = append(at.causes, changes[i])
		}
	}
	return at, err
}
