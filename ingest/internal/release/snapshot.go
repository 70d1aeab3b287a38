package release

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/internal/history"
)

// snapshot is the files of a component at one commit, by path.
type snapshot map[string]history.OID

// snapshot returns nil if the trees cannot be read.
func (t *tracker) snapshot(commit history.ID, repo int) snapshot {
	type folder struct {
		path string
		tree history.OID
	}
	files, prefix := snapshot{}, t.folderIn(repo)
	for queue := []folder{{tree: t.History.Commits[commit].Tree}}; len(queue) > 0; queue = queue[1:] {
		entries, ok := t.Contents.Entries(queue[0].tree)
		if !ok {
			return nil
		}
		for _, entry := range entries {
			name := queue[0].path + entry.Name
			if inner, inside := strings.CutPrefix(name, prefix); inside && !entry.IsTree {
				files[inner] = entry.OID
			} else if entry.IsTree && (inside || strings.HasPrefix(prefix, name+"/")) {
				queue = append(queue, folder{name + "/", entry.OID})
			}
		}
	}
	return files
}

// pathOf returns where a content is. A fork that merges from its source has moved files that the source's commits name as before.
func (s snapshot) pathOf(blob history.OID, known string) string {
	found := known
	for name, content := range s {
		if content == blob && s[known] != blob && (found == known || name < found) {
			found = name
		}
	}
	return found
}

// folderIn returns where a repository keeps the component: "" in its own, and in a monorepo the folder of its newest change.
func (t *tracker) folderIn(repo int) (folder string) {
	for i := len(t.members) - 1; i >= 0 && repo != t.Component.Repo; i-- {
		for _, commit := range t.Changes.Copies[t.members[i]] {
			for _, p := range t.Layout.Placements[commit] {
				if p.Component == t.Component && p.Repo == repo && p.Folder != "" {
					if p.LandedAt != 0 {
						return p.Folder
					}
					folder = cmp.Or(folder, p.Folder)
				}
			}
		}
	}
	return folder
}

// parent returns the folder above a file or a folder, with its slash; "" is the root.
func parent(name string) string {
	folder, _ := path.Split(strings.TrimSuffix(name, "/"))
	return folder
}

// folderMap gives, for a drop's folders, those of the mainline.
type folderMap map[string]string

// mapFolders lets each file that both have vote: for its own folder, and for those above it while their names agree.
func mapFolders(drop, base snapshot) folderMap {
	places := map[version][]string{}
	for name, blob := range base {
		key := version{blob, path.Base(name)}
		places[key] = append(places[key], name)
	}
	votes := map[[2]string]int{}
	for name, blob := range drop {
		if twins := places[version{blob, path.Base(name)}]; len(twins) == 1 {
			for from, to := name, twins[0]; from != "" && to != "" && path.Base(from) == path.Base(to); {
				from, to = parent(from), parent(to)
				votes[[2]string{from, to}]++
			}
		}
	}
	folders := folderMap{}
	for _, pair := range slices.SortedFunc(maps.Keys(votes), func(a, b [2]string) int {
		return cmp.Or(votes[a]-votes[b], strings.Compare(b[1], a[1]))
	}) {
		folders[pair[0]] = pair[1] // the most votes come last
	}
	return folders
}

// apply takes the nearest mapped folder that leads to a file of the base, else the nearest of all.
func (m folderMap) apply(name string, base snapshot) string {
	nearest := ""
	for folder := name; folder != ""; {
		folder = parent(folder)
		if to, ok := m[folder]; ok {
			mapped := to + name[len(folder):]
			if _, exists := base[mapped]; exists {
				return mapped
			}
			nearest = cmp.Or(nearest, mapped)
		}
	}
	return cmp.Or(nearest, name)
}

// inLayoutOf returns a drop's files under the paths that they have on the mainline.
func (s snapshot) inLayoutOf(base snapshot) snapshot {
	folders, moved := mapFolders(s, base), make(snapshot, len(s))
	for _, name := range slices.Sorted(maps.Keys(s)) {
		to := folders.apply(name, base)
		if taken, clash := moved[to]; !clash || taken != base[to] {
			moved[to] = s[name]
		}
	}
	return moved
}
