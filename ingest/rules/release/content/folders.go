package content

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"rocaudit/store/model"
)

// parent returns the folder above a file or a folder, with its slash; "" is the root.
func parent(name string) string {
	folder, _ := path.Split(strings.TrimSuffix(name, "/"))
	return folder
}

// namedBlob is a blob under a file name, in any folder.
type namedBlob struct {
	blob model.OID
	name string
}

// folderMap gives, for a drop's folders, those of the mainline: src/ can be runtime/hsa-runtime/.
type folderMap map[string]string

// mapFolders takes a vote among the files that both have. A file votes for its own folder, and for those above it
// for as long as their names agree.
func mapFolders(drop, base snapshot) folderMap {
	type mapping struct{ from, to string }
	pathsInBase := map[namedBlob][]string{}
	for name, blob := range base {
		key := namedBlob{blob, path.Base(name)}
		pathsInBase[key] = append(pathsInBase[key], name)
	}
	votes := map[mapping]int{}
	for name, blob := range drop {
		if same := pathsInBase[namedBlob{blob, path.Base(name)}]; len(same) == 1 {
			for from, to := name, same[0]; from != "" && to != "" && path.Base(from) == path.Base(to); {
				from, to = parent(from), parent(to)
				votes[mapping{from, to}]++
			}
		}
	}
	fewestVotesFirst := func(a, b mapping) int { return cmp.Or(votes[a]-votes[b], strings.Compare(b.to, a.to)) }
	folders := folderMap{}
	for _, m := range slices.SortedFunc(maps.Keys(votes), fewestVotesFirst) {
		folders[m.from] = m.to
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
