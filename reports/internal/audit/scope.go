package audit

import (
	"slices"
	"strings"

	"rocaudit/reports/internal/query"
)

// inspection is one component, and the part of it that the checks look at.
type inspection struct {
	*component
	options *Options
	zone    query.Period                 // for dates
	of      func(*component) *inspection // the same choice in another component

	chosenReleases []query.TrackedRef // each is compared with the one before
	chosenBranches []query.TrackedRef
	portTo         []query.TrackedRef // the branches that should have the mainline's fixes
	isNamed        bool               // by --release or --branch
	isClosed       bool               // the mainline's unreleased changes are outside it
	base           []query.TrackedRef // the release whose changes are old news, if there is one
	takesVersion   func(sortKey query.Optional) bool
}

// everything looks at all of a component.
func (a *auditor) everything(comp *component) *inspection {
	return &inspection{
		component: comp, options: &a.Options, zone: a.scope.Period, of: a.inspect,
		chosenReleases: comp.releases, chosenBranches: comp.branches, portTo: comp.branches,
		takesVersion: func(query.Optional) bool { return true },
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
		in.portTo = in.portTo[max(0, len(in.portTo)-1):]
	}
	return in
}

// chooseCurrent takes the newest series of releases, and the branches of that series or a later one.
func (in *inspection) chooseCurrent() {
	if len(in.releases) == 0 {
		in.chosenBranches = in.branches[max(0, len(in.branches)-1):]
		return
	}
	series := in.releases[len(in.releases)-1].Series()
	in.chooseVersions(func(key query.Optional) bool { return string(key) >= series })
	in.chosenBranches = refsWhere(in.branches, func(ref query.TrackedRef) bool { return ref.Series() >= series })
}

func (in *inspection) chooseVersions(takes func(sortKey query.Optional) bool) {
	in.takesVersion, in.base = takes, nil
	in.chosenReleases = refsWhere(in.releases, func(ref query.TrackedRef) bool { return takes(ref.SortKey) })
	if len(in.chosenReleases) > 0 {
		if before, ok := in.previous(in.chosenReleases[0]); ok {
			in.base = []query.TrackedRef{before}
		}
	}
}

// chooseRange takes the releases after the start and up to the end, and the branches of their series.
func (in *inspection) chooseRange(r *query.ReleaseRange) {
	from, to := in.releaseNamed(r.From), in.releaseNamed(r.To)
	in.isNamed, in.isClosed = true, r.To != ""
	in.chooseVersions(func(key query.Optional) bool {
		if r.From == "" {
			return key == to.SortKey
		}
		return key > from.SortKey && (r.To == "" || key <= to.SortKey)
	})
	if r.From != "" {
		earlier := refsWhere(in.releases, func(ref query.TrackedRef) bool { return ref.SortKey <= from.SortKey })
		in.base = earlier[max(0, len(earlier)-1):]
	}
	in.chosenBranches = refsWhere(in.branches, func(branch query.TrackedRef) bool {
		return r.To == "" && branch.Series() >= from.Series() ||
			slices.ContainsFunc(in.chosenReleases, func(ref query.TrackedRef) bool {
				return ref.Series() == branch.Series()
			})
	})
}

// releaseNamed returns a release of any component.
func (f *reader) releaseNamed(name string) query.TrackedRef {
	if i := slices.IndexFunc(f.refs, func(ref query.TrackedRef) bool {
		return ref.Kind == query.Release && ref.Name == name
	}); i >= 0 {
		return f.refs[i]
	}
	return query.TrackedRef{}
}

// chooseBranch takes one release branch and, unless others were named, the releases of its series.
func (in *inspection) chooseBranch(name string) {
	in.chosenBranches = refsWhere(in.branches, func(ref query.TrackedRef) bool { return ref.IsBranchNamed(name) })
	if in.isNamed {
		return
	}
	in.isNamed, in.isClosed = true, true
	in.chooseVersions(func(key query.Optional) bool {
		return slices.ContainsFunc(in.chosenBranches, func(ref query.TrackedRef) bool {
			return strings.HasPrefix(string(key), ref.Series())
		})
	})
	if len(in.base) == 0 && len(in.chosenBranches) > 0 {
		if before, ok := in.previous(in.chosenBranches[0]); ok {
			in.base = []query.TrackedRef{before}
		}
	}
}

func (a *auditor) findBranch() error {
	branches := refsWhere(a.refs, func(ref query.TrackedRef) bool {
		return ref.Kind == query.ReleaseBranch &&
			slices.Contains(query.ComponentNames(a.scope.Components), ref.Component)
	})
	if a.Branch == "" || slices.ContainsFunc(branches, func(ref query.TrackedRef) bool {
		return ref.IsBranchNamed(a.Branch)
	}) {
		return nil
	}
	if i := slices.IndexFunc(a.refs, func(ref query.TrackedRef) bool { return ref.IsBranchNamed(a.Branch) }); i >= 0 {
		return query.Usagef("%s has no release branch %q, though %s has; change --component or --branch",
			inWords(query.ComponentNames(a.scope.Components)), a.Branch, a.refs[i].Component)
	}
	if len(branches) == 0 && len(a.Components) > 0 {
		return query.Usagef("unknown release branch %q; no branch of %s matches the patterns under [releases] in the "+
			"configuration", a.Branch, inWords(query.ComponentNames(a.scope.Components)))
	}
	if len(branches) == 0 {
		return query.Usagef("unknown release branch %q; "+
			"no branch matches the patterns under [releases] in the configuration", a.Branch)
	}
	slices.SortFunc(branches, func(x, y query.TrackedRef) int {
		return strings.Compare(string(y.SortKey)+y.Name, string(x.SortKey)+x.Name)
	})
	newest := slices.Compact(refNames(branches))
	return query.Usagef("unknown release branch %q; the newest are %s", a.Branch,
		strings.Join(newest[:min(len(newest), 6)], ", "))
}

// chosen returns the releases and then the release branches.
func (in *inspection) chosen() []query.TrackedRef {
	return slices.Concat(in.chosenReleases, in.chosenBranches)
}

// isRecent reports whether a change is new in what was chosen.
func (in *inspection) isRecent(c *change) bool {
	if slices.ContainsFunc(in.base, c.HeldBy) {
		return false
	}
	mayHaveShipped := c.Status == query.Unknown && len(in.base) > 0 && c.LandedAt < in.base[0].DatedAt
	return slices.ContainsFunc(in.chosenReleases, c.HeldBy) || slices.ContainsFunc(in.chosenBranches, c.HeldBy) ||
		!in.isClosed && c.LandedAt != 0 && !mayHaveShipped
}

// takesGap is for a change that some mainline lacks. That is current however old the change is.
func (in *inspection) takesGap(c *change) bool { return !in.isNamed || in.isRecent(c) }
