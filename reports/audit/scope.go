package audit

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// inspection is one component, and the part of it that the checks look at.
type inspection struct {
	*component

	chosenReleases []query.TrackedRef // each is compared with the one before
	chosenBranches []query.TrackedRef
	portTo         []query.TrackedRef          // the branches that should have the mainline's fixes
	isNamed        bool                        // by --release or --branch
	isClosed       bool                        // it ends at a release or a branch, short of the mainline
	base           []query.TrackedRef          // the releases whose changes are not recent: one for each stream at most
	start          *query.TrackedRef           // of a range that names it
	end            *query.TrackedRef           // of a range that does not end at a release
	takesRelease   func(query.TrackedRef) bool // of any component

	examined   int  // how much the running check had to look at
	wasChecked bool // by any check
}

// everything looks at all of a component.
func (a *auditor) everything(comp *component) *inspection {
	return &inspection{
		component: comp, chosenReleases: comp.releases, chosenBranches: comp.branches, portTo: comp.branches,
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
		in.chooseBranch(a.branch.In(comp.name))
	}
	in.portTo = in.chosenBranches
	if a.Branch == "" {
		in.portTo = newestOfEachStream(query.PreferMain(in.portTo))
	}
	if !in.isNamed {
		in.portTo = lists.Without(in.portTo, in.hasEnded)
	}
	return in
}

func newestOfEachStream(refs []query.TrackedRef) (newest []query.TrackedRef) {
	for _, stream := range query.ByStream(refs) {
		newest = append(newest, last(stream))
	}
	return newest
}

// streamLife is how long a stream can be quiet, while another goes on, before it counts as ended.
const streamLife = 365 * 24 * 60 * 60

// hasEnded reports whether a ref's stream has ended, as a library's own often does when it joins ROCm.
func (comp *component) hasEnded(ref query.TrackedRef) bool {
	all := slices.Concat(comp.releases, comp.branches)
	inStream := lists.Where(all, func(other query.TrackedRef) bool { return other.Stream == ref.Stream })
	return len(inStream) > 0 && newestDate(inStream) < newestDate(all)-streamLife
}

// chooseCurrent takes each living stream's newest series of releases, and the branches of that series or a later one.
// Where that leaves a library's own stream or one with no release without a branch, it takes the newest.
func (in *inspection) chooseCurrent() {
	current := map[string]string{} // series, by stream
	newest := newestOfEachStream(query.PreferMain(in.branches))
	for _, ref := range slices.Concat(newest, newestOfEachStream(in.releases)) {
		current[ref.Stream] = ref.Series
	}
	isCurrent := func(ref query.TrackedRef) bool {
		return (ref.Series >= current[ref.Stream] || ref.IsOwn() && slices.Contains(newest, ref)) && !in.hasEnded(ref)
	}
	in.chooseReleases(isCurrent)
	in.chosenBranches = lists.Where(in.branches, isCurrent)
}

// distinctReleases leaves out a second tag of one release, which would have each finding again: rocm-5.3 beside
// rocm-5.3.0, or a library's own tag on the commit of ROCm's.
func (in *inspection) distinctReleases() []query.TrackedRef {
	return lists.Without(in.chosenReleases, func(ref query.TrackedRef) bool {
		return slices.ContainsFunc(in.chosenReleases, func(other query.TrackedRef) bool {
			isTwin := other.Stream == ref.Stream && other.SortKey == ref.SortKey && other.Name > ref.Name
			return other.Commit == ref.Commit && (isTwin || ref.IsOwn() && !other.IsOwn())
		})
	})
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
	switch {
	case !in.isClosed || span.To == nil:
	case span.To.Kind == model.Release:
		in.chosenReleases = in.wayTo(*span.To)
	default:
		in.chosenReleases, in.end = nil, span.To
	}
	if r.From != "" || in.end != nil {
		in.start, in.base = span.From, nil
		if in.start != nil {
			in.base = []query.TrackedRef{*in.start}
		}
	}
	from := in.releaseNamed(r.From)
	in.chosenBranches = lists.Where(in.branches, func(branch query.TrackedRef) bool {
		isOpen := branch.IsUpcoming || branch.Stream == from.Stream && branch.Series >= from.Series
		return !in.isClosed && isOpen || hasSeries(in.chosenReleases, branch) || in.end != nil && *in.end == branch
	})
}

func hasSeries(refs []query.TrackedRef, of query.TrackedRef) bool {
	return slices.ContainsFunc(refs, func(ref query.TrackedRef) bool {
		return ref.Series == of.Series && ref.IsOwn() == of.IsOwn()
	})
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
func (a *auditor) releaseNamed(name string) query.TrackedRef {
	for _, ref := range a.refs {
		if ref.Kind == model.Release && ref.Name == name {
			return ref
		}
	}
	return query.TrackedRef{}
}

// chooseBranch takes one branch, or nil, and, unless others were named, the releases of its series.
func (in *inspection) chooseBranch(branch *query.TrackedRef) {
	if in.chosenBranches = nil; branch != nil {
		in.chosenBranches = []query.TrackedRef{*branch}
	}
	if in.isNamed {
		return
	}
	in.isNamed, in.isClosed = true, true
	in.chooseReleases(func(release query.TrackedRef) bool { return hasSeries(in.chosenBranches, release) })
	if len(in.base) == 0 && len(in.chosenBranches) > 0 {
		if before, ok := in.previous(in.chosenBranches[0]); ok {
			in.base = []query.TrackedRef{before}
		}
	}
}

// findBranch resolves --branch, which may be a working branch too.
func (a *auditor) findBranch() (err error) {
	if a.Branch == "" {
		return nil
	}
	components := query.ComponentNames(a.scope.Components)
	if a.branch, err = query.FindBranch(a.tx, a.Branch, components...); err != nil {
		return err
	}
	i := slices.IndexFunc(components, func(name string) bool { return a.branch.In(name) != nil })
	if i < 0 {
		others := lists.Map(a.refs, func(ref query.TrackedRef) string { return ref.Component })
		others = lists.Where(slices.Compact(others), func(name string) bool { return a.branch.In(name) != nil })
		return query.Usagef("%s has no branch %q, though %s has; change --component or --branch",
			inWords(components), a.Branch, cmp.Or(append(others, "another repository")...))
	}
	if kind := a.branch.In(components[i]).Kind; kind == model.Release || kind == model.Mainline {
		return query.Usagef(`%s is a %s, which --release takes; "rocaudit releases" lists the release branches`,
			a.branch.Name, kind)
	}
	return a.branch.Require(components)
}

// chosen returns the releases, the release branches, and a range's end that is neither.
func (in *inspection) chosen() []query.TrackedRef {
	refs := slices.Concat(in.chosenReleases, in.chosenBranches)
	if in.end != nil && !slices.Contains(refs, *in.end) {
		refs = append(refs, *in.end)
	}
	return refs
}

// isRecent reports whether a change is new in what was chosen.
func (in *inspection) isRecent(c *query.HeldChange) bool {
	isNewTo := func(base query.TrackedRef) bool { return !c.HeldBy(base) }
	if len(in.base) > 0 && !slices.ContainsFunc(in.base, isNewTo) {
		return false
	}
	mayHaveShipped := c.Status == model.Unknown && len(in.base) > 0 && c.LandedAt < in.base[0].DatedAt
	return slices.ContainsFunc(in.chosen(), c.HeldBy) || !in.isClosed && c.LandedAt != 0 && !mayHaveShipped
}

// takesGap reports whether to list a change that a mainline lacks: at any age, unless releases or a branch were
// named, and then only if it is new in those.
func (in *inspection) takesGap(c *query.HeldChange) bool { return !in.isNamed || in.isRecent(c) }
