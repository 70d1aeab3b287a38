package reports

import (
	"slices"
	"strings"
)

// inspection is one component, and the part of it that the checks look at.
type inspection struct {
	*ledger
	options *AuditOptions
	zone    period                    // for dates
	of      func(*ledger) *inspection // the same choice in another component

	chosenReleases []target // each is compared with the one before
	chosenBranches []target
	portTo         []target // the branches that should have the mainline's fixes
	isNamed        bool     // by --release or --branch
	isClosed       bool     // the mainline's unreleased changes are outside it
	base           []target // the release whose changes are old news, if there is one
	takesVersion   func(sortKey optional) bool
}

// everything looks at all of a component.
func (a *auditor) everything(l *ledger) *inspection {
	return &inspection{
		ledger: l, options: &a.AuditOptions, zone: a.scope.period, of: a.inspect,
		chosenReleases: l.releases, chosenBranches: l.branches, portTo: l.branches, takesVersion: func(optional) bool { return true },
	}
}

func (a *auditor) inspect(l *ledger) *inspection {
	in := a.everything(l)
	switch {
	case a.Release != "":
		in.chooseRange(a.scope.releases)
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
	series := in.releases[len(in.releases)-1].series()
	in.chooseVersions(func(key optional) bool { return string(key) >= series })
	in.chosenBranches = targetsWhere(in.branches, func(t target) bool { return t.series() >= series })
}

func (in *inspection) chooseVersions(takes func(sortKey optional) bool) {
	in.takesVersion, in.base = takes, nil
	in.chosenReleases = targetsWhere(in.releases, func(t target) bool { return takes(t.sortKey) })
	if len(in.chosenReleases) > 0 {
		if before, ok := in.previous(in.chosenReleases[0]); ok {
			in.base = []target{before}
		}
	}
}

// chooseRange takes the releases after the start and up to the end, and the branches of their series.
func (in *inspection) chooseRange(r *releaseRange) {
	from, to := in.releaseNamed(r.from), in.releaseNamed(r.to)
	in.isNamed, in.isClosed = true, r.to != ""
	in.chooseVersions(func(key optional) bool {
		if r.from == "" {
			return key == to.sortKey
		}
		return key > from.sortKey && (r.to == "" || key <= to.sortKey)
	})
	if r.from != "" {
		earlier := targetsWhere(in.releases, func(t target) bool { return t.sortKey <= from.sortKey })
		in.base = earlier[max(0, len(earlier)-1):]
	}
	in.chosenBranches = targetsWhere(in.branches, func(branch target) bool {
		return r.to == "" && branch.series() >= from.series() ||
			slices.ContainsFunc(in.chosenReleases, func(t target) bool { return t.series() == branch.series() })
	})
}

// releaseNamed returns a release of any component.
func (f *auditFacts) releaseNamed(name string) target {
	if i := slices.IndexFunc(f.targets, func(t target) bool { return t.kind == "release" && t.name == name }); i >= 0 {
		return f.targets[i]
	}
	return target{}
}

// chooseBranch takes one release branch and, unless others were named, the releases of its series.
func (in *inspection) chooseBranch(name string) {
	in.chosenBranches = targetsWhere(in.branches, func(t target) bool { return t.isBranchNamed(name) })
	if in.isNamed {
		return
	}
	in.isNamed, in.isClosed = true, true
	in.chooseVersions(func(key optional) bool {
		return slices.ContainsFunc(in.chosenBranches, func(t target) bool { return strings.HasPrefix(string(key), t.series()) })
	})
	if len(in.base) == 0 && len(in.chosenBranches) > 0 {
		if before, ok := in.previous(in.chosenBranches[0]); ok {
			in.base = []target{before}
		}
	}
}

// isBranchNamed takes a branch's name, with or without the folder before it, or its version.
func (t target) isBranchNamed(name string) bool {
	name = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "origin/")
	return t.kind == "release-branch" && (strings.HasSuffix("/"+strings.ToLower(t.name), "/"+name) ||
		t.version != "" && strings.HasPrefix(string(t.version)+".", strings.TrimSuffix(name, ".x")+".") && strings.Contains(name, "."))
}

func (a *auditor) findBranch() error {
	branches := targetsWhere(a.targets, func(t target) bool {
		return t.kind == "release-branch" && slices.Contains(componentNames(a.scope.components), t.component)
	})
	if a.Branch == "" || slices.ContainsFunc(branches, func(t target) bool { return t.isBranchNamed(a.Branch) }) {
		return nil
	}
	if i := slices.IndexFunc(a.targets, func(t target) bool { return t.isBranchNamed(a.Branch) }); i >= 0 {
		return usagef("%s has no release branch %q, though %s has; change --component or --branch",
			inWords(componentNames(a.scope.components)), a.Branch, a.targets[i].component)
	}
	if len(branches) == 0 && len(a.Components) > 0 {
		return usagef("unknown release branch %q; no branch of %s matches the patterns under [releases] in the configuration", a.Branch, inWords(componentNames(a.scope.components)))
	}
	if len(branches) == 0 {
		return usagef("unknown release branch %q; no branch matches the patterns under [releases] in the configuration", a.Branch)
	}
	slices.SortFunc(branches, func(x, y target) int { return strings.Compare(string(y.sortKey)+y.name, string(x.sortKey)+x.name) })
	newest := slices.Compact(targetNames(branches))
	return usagef("unknown release branch %q; the newest are %s", a.Branch, strings.Join(newest[:min(len(newest), 6)], ", "))
}

// chosen returns the releases and then the release branches.
func (in *inspection) chosen() []target { return slices.Concat(in.chosenReleases, in.chosenBranches) }

// isRecent reports whether a change is new in what was chosen.
func (in *inspection) isRecent(c *tracked) bool {
	if slices.ContainsFunc(in.base, c.heldBy) {
		return false
	}
	mayHaveShipped := c.isUnknown && len(in.base) > 0 && c.landedAt < in.base[0].datedAt
	return slices.ContainsFunc(in.chosenReleases, c.heldBy) || slices.ContainsFunc(in.chosenBranches, c.heldBy) ||
		!in.isClosed && c.landedAt != 0 && !mayHaveShipped
}

// takesGap is for a change that some mainline lacks. That is current however old the change is.
func (in *inspection) takesGap(c *tracked) bool { return !in.isNamed || in.isRecent(c) }
