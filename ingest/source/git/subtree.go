package git

import (
	"slices"

	"rocaudit/store/model"
)

const (
	// maxSubtreeDepth is how far below the root an imported history is looked for.
	maxSubtreeDepth = 3
	// leastLikeness is the score that a folder must beat: about half of the incoming names, and few others.
	leastLikeness = 0.5
	// changedBonus lets a folder that the merge changed beat a look-alike that it left alone.
	changedBonus = 0.1
)

// mergedFolder is a folder of a merge, with its tree there and in the first parent.
type mergedFolder struct {
	path           string
	merged, before model.OID
	depth          int
}

func (f mergedFolder) isRoot() bool  { return f.depth == 0 }
func (f mergedFolder) changed() bool { return f.merged != f.before }

// Subtree returns the folder under which a merge put the files of its second parent, or "" for an
// ordinary merge. It goes by the trees, since only the first import says so in its message.
func (r *Reader) Subtree(merged, first, second model.OID) (string, error) {
	incoming, err := r.Entries(second)
	if err != nil || len(incoming) == 0 {
		return "", err
	}
	best, bestScore := "", leastLikeness
	for queue := []mergedFolder{{merged: merged, before: first}}; len(queue) > 0; queue = queue[1:] {
		folder := queue[0]
		entries, err := r.Entries(folder.merged)
		if err != nil {
			return "", err
		}
		like := likenessOf(incoming, entries)
		if folder.isRoot() && like.names == 1 {
			return "", nil // everything that came in is at the root
		}
		if score := folder.score(like); score > bestScore {
			best, bestScore = folder.path, score
		}
		subfolders, err := r.subfolders(folder, entries)
		if err != nil {
			return "", err
		}
		queue = append(queue, subfolders...)
	}
	return best, nil
}

// subfolders returns those worth a look. Below the top folders, such as "projects", it follows only what changed.
func (r *Reader) subfolders(parent mergedFolder, entries []Entry) (folders []mergedFolder, err error) {
	if parent.depth == maxSubtreeDepth || parent.depth > 1 && !parent.changed() {
		return nil, nil
	}
	before, err := r.Entries(parent.before)
	for _, entry := range entries {
		if entry.IsTree {
			path := parent.path + entry.Name + "/"
			folders = append(folders, mergedFolder{path, entry.ID, find(before, entry.Name).ID, parent.depth + 1})
		}
	}
	return folders, err
}

// likeness compares a folder with the top of the incoming tree. Each figure is from 0 to 1.
type likeness struct {
	names   float64 // the share of the incoming entries that the folder has by name
	objects float64 // the share that it has unchanged
	size    float64 // lower, the more entries it has beyond their number
}

func likenessOf(incoming, entries []Entry) likeness {
	ids := make(map[string]model.OID, len(entries))
	for _, entry := range entries {
		ids[entry.Name] = entry.ID
	}
	var names, objects float64
	for _, entry := range incoming {
		if id, ok := ids[entry.Name]; ok {
			names++
			if id == entry.ID {
				objects++
			}
		}
	}
	total := float64(len(incoming))
	return likeness{names / total, objects / total, total / max(total, float64(len(entries)))}
}

// score says how likely it is that the incoming files went to the folder.
func (f mergedFolder) score(like likeness) float64 {
	score := (like.names+like.size*like.names)/2 + like.objects
	switch {
	case f.isRoot():
		return score
	case f.changed():
		return score + changedBonus
	case like.objects == 0:
		return 0 // the merge left it alone, and it shares only names with what came in
	}
	return score
}

func find(entries []Entry, name string) Entry {
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name && e.IsTree }); i >= 0 {
		return entries[i]
	}
	return Entry{}
}
