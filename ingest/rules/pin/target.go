package pin

import (
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/component"
	"rocaudit/store/model"
)

// named is what a submodule's address stands for: a component, or a monorepo with all its projects.
type named struct {
	name       string // as configured
	components []*component.Component
	ownRepo    int   // or component.NoRepo
	repos      []int // where its commits can be, its own first
}

// target is where a pin points.
type target struct {
	named  *named     // nil if nothing of that name is synced
	commit history.ID // 0 if no synced history has it
	repo   int
}

// targets finds what pins point at.
type targets struct {
	Input
	byName  map[string]*named       // folded
	mirrors map[string][]history.ID // by the SHA in their markers; made on first use
}

func newTargets(in Input) *targets {
	t := &targets{Input: in, byName: map[string]*named{}}
	for _, c := range slices.Backward(in.Layout.Components) {
		n := &named{name: c.Name, components: []*component.Component{c}, ownRepo: c.Repo}
		if c.Repo != component.NoRepo {
			n.repos = []int{c.Repo}
			t.byName[model.FoldName(model.RepoNameOf(in.Addresses[in.History.Repos[c.Repo].ID]))] = n
		}
		for repo := range c.Repos.All() {
			if repo != c.Repo && !slices.Contains(c.Predecessors, repo) {
				n.repos = append(n.repos, repo)
			}
		}
		for _, project := range in.Layout.Components {
			if c.IsMonorepo && project != c && project.Repos.Has(c.Repo) {
				n.components = append(n.components, project)
			}
		}
		t.byName[model.FoldName(c.Name)] = n
	}
	delete(t.byName, "")
	return t
}

// RepoOf names the repository that a pin belongs to: as the configuration does, or else as its address does.
func (t *targets) RepoOf(pin history.Pin) string {
	name := model.RepoNameOf(pin.URL)
	if n := t.byName[model.FoldName(name)]; n != nil && n.ownRepo != component.NoRepo {
		return n.name
	}
	return name
}

// find looks for the pinned commit in its own repository, then in the history that a monorepo imported, and last for
// a mirror of it.
func (t *targets) find(pin history.Pin) target {
	n := t.byName[model.FoldName(model.RepoNameOf(pin.URL))]
	if n == nil || pin.SHA == "" {
		return target{named: n}
	}
	for _, find := range []func(string) []history.ID{t.History.WithPrefix, t.mirrorsOf} {
		for _, repo := range n.repos {
			for _, id := range find(pin.SHA) {
				if t.History.Nodes[id].Repos.Has(repo) {
					return target{n, id, repo}
				}
			}
		}
	}
	return target{named: n}
}

// mirrorsOf returns the earliest first.
func (t *targets) mirrorsOf(sha string) []history.ID {
	if t.mirrors == nil {
		t.mirrors = map[string][]history.ID{}
		for _, c := range t.History.Nodes {
			if origin := c.Summary.Origin.SHA; len(origin) >= history.ShortestSHA {
				t.mirrors[origin[:history.ShortestSHA]] = append(t.mirrors[origin[:history.ShortestSHA]], c.ID)
			}
		}
	}
	found := slices.DeleteFunc(slices.Clone(t.mirrors[sha[:history.ShortestSHA]]), func(id history.ID) bool {
		return !strings.HasPrefix(sha, t.History.Nodes[id].Summary.Origin.SHA)
	})
	slices.SortFunc(found, t.History.Earlier)
	return found
}
