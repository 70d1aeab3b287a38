package release

import (
	"path"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release/content"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// project is a tracked.Project while it is being followed.
type project struct {
	*tracked.Project
	tracker     *tracker
	component   *component.Component
	predecessor int // the repository that the project is, or NoRepo for the component's own

	fromRepo map[int]*renumbering // by repository: from its refs to the project's
	files    *content.Files
}

// renumbering turns a set of one list's refs into a set of another's. Few sets differ, so it remembers its answers.
type renumbering struct {
	to    map[int]history.Set
	known map[history.Set]history.Set
}

func newRenumbering() *renumbering {
	return &renumbering{map[int]history.Set{}, map[history.Set]history.Set{}}
}

func (r *renumbering) add(from, to int) { r.to[from] = r.to[from].With(to) }

// translate takes a nil renumbering for one that leads nowhere.
func (r *renumbering) translate(set history.Set) history.Set {
	if r == nil {
		return ""
	}
	refs, isKnown := r.known[set]
	if !isKnown {
		for index := range set.All() {
			refs = refs.Union(r.to[index])
		}
		r.known[set] = refs
	}
	return refs
}

func (t *tracker) newProject(c *component.Component, predecessor int) *project {
	p := &project{
		Project: &tracked.Project{
			History: t.History, Contents: t.Contents, OwnRepo: c.Repo, IsMonorepo: c.IsMonorepo,
			ByID: map[change.ID]*tracked.Change{},
		},
		tracker: t, component: c, predecessor: predecessor, fromRepo: map[int]*renumbering{},
	}
	p.Has = func(commit history.ID) bool { return slices.ContainsFunc(t.Layout.OfCommit[commit], p.has) }
	if predecessor != component.NoRepo {
		p.OwnRepo = predecessor
	}
	for _, id := range t.ChangesOf[c] {
		for _, home := range t.Layout.HomesAmong(t.Changes.Copies[id], p.has) {
			p.ByID[id] = &tracked.Change{
				ID: id, Home: home, SquashedBy: t.squashedBy[id],
				Title: t.History.Commit(id).Message.Title, Category: t.Categories[id], IsFix: t.Fixes[id] != "",
			}
			p.Changes = append(p.Changes, p.ByID[id])
		}
	}
	p.findFolders()
	p.findRefs()
	return p
}

// has reports whether a commit belongs to the project in one of its repositories.
func (p *project) has(in component.CommitComponent) bool {
	if p.predecessor != component.NoRepo {
		return in.Repo == p.predecessor
	}
	return in.Component == p.component && !in.InPredecessor()
}

// copiesOf returns the copies of a change that belong to the project.
func (p *project) copiesOf(id change.ID) []history.ID {
	isElsewhere := func(commit history.ID) bool { return !p.Has(commit) }
	return slices.DeleteFunc(slices.Clone(p.tracker.Changes.Copies[id]), isElsewhere)
}

// reach returns the refs that have a commit in their history. A monorepo's refs do not count where the monorepo
// has the commit only as another project's.
func (p *project) reach(commit history.ID) (refs history.Set) {
	for _, in := range p.tracker.Layout.OfCommit[commit] {
		if p.has(in) {
			refs = refs.Union(p.fromRepo[in.Repo].translate(p.tracker.repos[in.Repo]().reach[commit]))
		}
	}
	return refs
}

// findFolders takes, in each monorepo, the folder of the newest change that landed there, else of the newest of all.
func (p *project) findFolders() {
	p.Folders = map[int]string{}
	isSettled, isImported := map[int]bool{p.OwnRepo: true}, map[int]bool{}
	for _, c := range slices.Backward(p.Changes) {
		for _, commit := range p.tracker.Changes.Copies[c.ID] {
			for _, in := range p.tracker.Layout.OfCommit[commit] {
				if !p.has(in) || isSettled[in.Repo] {
					continue
				}
				if in.Folder == "" {
					isImported[in.Repo] = true
					continue
				}
				if isSettled[in.Repo] = in.LandedAt != 0; isSettled[in.Repo] || p.Folders[in.Repo] == "" {
					p.Folders[in.Repo] = in.Folder
				}
			}
		}
	}
	for repo := range isImported {
		if p.Folders[repo] == "" {
			p.Folders[repo] = p.importedInto(repo)
		}
	}
}

// importedInto is for a project that has not changed since a monorepo merged its history in. It returns the folder
// of the newest merge into a folder of its name, or "".
func (p *project) importedInto(repo int) (folder string) {
	var newest history.ID
	name := model.FoldName(p.component.Name)
	for _, c := range p.History.Nodes {
		if c.Subtree == "" || !c.Repos.Has(repo) || model.FoldName(path.Base(c.Subtree)) != name {
			continue
		}
		if newest == 0 || p.History.Earlier(newest, c.ID) < 0 {
			newest, folder = c.ID, c.Subtree
		}
	}
	return folder
}
