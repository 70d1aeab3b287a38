package audit

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
)

// inspection is one component, and the part of it that the checks look at.
type inspection struct {
	*component
	options *Options
	period  query.Period                 // for its time zone
	sameIn  func(*component) *inspection // makes the same choice in another component

	chosenReleases []query.TrackedRef // each is compared with the one before
	chosenBranches []query.TrackedRef
	portTo         []query.TrackedRef          // the branches that should have the mainline's fixes
	isNamed        bool                        // by --release or --branch
	isClosed       bool                        // it ends at a release or a branch, short of the mainline
	base           []query.TrackedRef          // the releases whose changes are old news: one for each stream at most
	start          *query.TrackedRef           // of a range that names it
	takesRelease   func(query.TrackedRef) bool // of any component
}

// everything looks at all of a component.
func (a *auditor) everything(comp *component) *inspection {
	return &inspection{
		component: comp, options: &a.Options, period: a.scope.Period, sameIn: a.inspect,
		chosenReleases: comp.releases, chosenBranches: comp.branches, portTo: comp.branches,
		takesRelease: func(query.TrackedRef) bool { return true },
	}
}

func (a *auditor) inspect(comp *component) *inspection {
	in := a.everything(comp)
	switch {
	case a.Release != "":
		in.chooseRange(a.scope.Releases)
	case a.Branch == "" && a.Since == "" && !a.All:
		in.chooseCurrent()
	}
	if a.Branch != "" {
		in.chooseBranch(a.Branch)
	}
	in.portTo = in.chosenBranches
	if a.Branch == "" {
		in.portTo = newestOfEachStream(query.PreferMain(in.portTo))
	}
	return in
}

func newestOfEachStream(refs []query.TrackedRef) (newest []query.TrackedRef) {
	for _, stream := range query.ByStream(refs) {
		newest = append(newest, last(stream))
	}
	return newest
}

// chooseCurrent takes each stream's newest series of releases, and the branches of that series or a later one.
// Of a stream with no release it takes the newest branch.
func (in *inspection) chooseCurrent() {
	current := map[string]string{} // series, by stream
	branches := newestOfEachStream(query.PreferMain(in.branches))
	for _, ref := range slices.Concat(branches, newestOfEachStream(in.releases)) {
		current[ref.Stream] = ref.Series
	}
	isCurrent := func(ref query.TrackedRef) bool { return ref.Series >= current[ref.Stream] }
	in.chooseReleases(isCurrent)
	in.chosenBranches = lists.Where(in.branches, isCurrent)
}

func (in *inspection) chooseReleases(takes func(query.TrackedRef) bool) {
	in.takesRelease, in.chosenReleases, in.base = takes, lists.Where(in.releases, takes), nil
	for _, stream := range query.ByStream(in.chosenReleases) {
		if before, ok := in.previous(stream[0]); ok {
			in.base = append(in.base, before)
		}
	}
}

// chooseRange takes the releases after the start and up to the end, and the branches of their series.
func (in *inspection) chooseRange(r *query.ReleaseRange) {
	span := r.SpanOf(in.refs, in.name)
	in.isNamed, in.isClosed = true, r.To != ""
	in.chooseReleases(r.Covers)
	if in.isClosed && span.To != nil {
		in.chosenReleases = in.wayTo(*span.To)
	}
	if r.From != "" {
		in.start, in.base = span.From, nil
		if in.start != nil {
			in.base = []query.TrackedRef{*in.start}
		}
	}
	from := in.releaseNamed(r.From)
	in.chosenBranches = lists.Where(in.branches, func(branch query.TrackedRef) bool {
		isOpen := branch.IsUpcoming || branch.Stream == from.Stream && branch.Series >= from.Series
		return !in.isClosed && isOpen || hasSeries(in.chosenReleases, branch.Series)
	})
}

func hasSeries(refs []query.TrackedRef, series string) bool {
	return slices.ContainsFunc(refs, func(ref query.TrackedRef) bool { return ref.Series == series })
}

// wayTo follows "the release before" back from end through the chosen releases, and returns them oldest first. That
// leaves out a late patch release, which no later series follows.
func (in *inspection) wayTo(end query.TrackedRef) (way []query.TrackedRef) {
	for ref, ok := end, true; ok && slices.Contains(in.chosenReleases, ref); ref, ok = in.previous(ref) {
		way = append(way, ref)
	}
	slices.Reverse(way)
	return way
}

// releaseNamed returns a release of any component.
func (r *reader) releaseNamed(name string) query.TrackedRef {
	for _, ref := range r.refs {
		if ref.Kind == query.Release && ref.Name == name {
			return ref
		}
	}
	return query.TrackedRef{}
}

// chooseBranch takes one release branch and, unless others were named, the releases of its series.
func (in *inspection) chooseBranch(name string) {
	in.chosenBranches = query.BranchesNamed(in.branches, name)
	if in.isNamed {
		return
	}
	in.isNamed, in.isClosed = true, true
	in.chooseReleases(func(release query.TrackedRef) bool { return hasSeries(in.chosenBranches, release.Series) })
	if len(in.base) == 0 && len(in.chosenBranches) > 0 {
		if before, ok := in.previous(in.chosenBranches[0]); ok {
			in.base = []query.TrackedRef{before}
		}
	}
}

// findBranch explains a --branch that none of the chosen components has.
func (a *auditor) findBranch() error {
	components := query.ComponentNames(a.scope.Components)
	branches := lists.Where(a.refs, func(ref query.TrackedRef) bool {
		return ref.Kind == query.ReleaseBranch && slices.Contains(components, ref.Component)
	})
	const noMatch = "matches the patterns under [releases] in the configuration"
	switch elsewhere := query.BranchesNamed(a.refs, a.Branch); {
	case a.Branch == "" || len(query.BranchesNamed(branches, a.Branch)) > 0:
		return nil
	case len(elsewhere) > 0:
		return query.Usagef("%s has no release branch %q, though %s has; change --component or --branch",
			inWords(components), a.Branch, elsewhere[0].Component)
	case len(branches) == 0 && len(a.Components) > 0:
		return query.Usagef("unknown release branch %q; no branch of %s %s", a.Branch, inWords(components), noMatch)
	case len(branches) == 0:
		return query.Usagef("unknown release branch %q; no branch %s", a.Branch, noMatch)
	}
	slices.SortFunc(branches, func(x, y query.TrackedRef) int {
		return cmp.Or(cmp.Compare(y.SortKey, x.SortKey), cmp.Compare(y.Name, x.Name))
	})
	newest := slices.Compact(query.RefNames(branches))
	return query.Usagef("unknown release branch %q; the newest are %s", a.Branch,
		strings.Join(lists.First(newest, mostShown), ", "))
}

// chosen returns the releases and then the release branches.
func (in *inspection) chosen() []query.TrackedRef {
	return slices.Concat(in.chosenReleases, in.chosenBranches)
}

// isRecent reports whether a change is new in what was chosen.
func (in *inspection) isRecent(c *change) bool {
	isNewTo := func(base query.TrackedRef) bool { return !c.HeldBy(base) }
	if len(in.base) > 0 && !slices.ContainsFunc(in.base, isNewTo) {
		return false
	}
	mayHaveShipped := c.Status == query.Unknown && len(in.base) > 0 && c.LandedAt < in.base[0].DatedAt
	return slices.ContainsFunc(in.chosenReleases, c.HeldBy) || slices.ContainsFunc(in.chosenBranches, c.HeldBy) ||
		!in.isClosed && c.LandedAt != 0 && !mayHaveShipped
}

// takesGap reports whether to list a change that a mainline lacks: at any age, unless releases or a branch were
// named, and then only if it is new in those.
func (in *inspection) takesGap(c *change) bool { return !in.isNamed || in.isRecent(c) }
