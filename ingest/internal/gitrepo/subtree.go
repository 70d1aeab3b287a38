package gitrepo

import "slices"

// maxSubtreeDepth is how far below the root an imported history is looked for.
const maxSubtreeDepth = 3

// Subtree returns the folder under which a merge put the files of its second parent, or "" for an
// ordinary merge. It goes by the trees, since only the first import says so in its message.
func (r *Reader) Subtree(merged, first, second OID) (string, error) {
	incoming, err := r.Entries(second)
	if err != nil {
		return "", err
	}
	type folder struct {
		path           string
		merged, before OID
		depth          int
	}
	best, bestScore := "", 0.5
	for queue := []folder{{merged: merged, before: first}}; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		entries, err := r.Entries(f.merged)
		if err != nil {
			return "", err
		}
		names, objects := likeness(incoming, entries)
		if f.depth == 0 && names == 1 || len(incoming) == 0 {
			return "", nil // everything that came in is at the root
		}
		// A folder that the merge changed beats a look-alike that it left alone.
		score := (names+float64(len(incoming))/float64(max(len(incoming), len(entries)))*names)/2 + objects
		if f.depth > 0 && f.merged != f.before {
			score += 0.1
		}
		// One that it left alone, and that shares only names with what came in, is not where that went.
		if score > bestScore && (f.depth == 0 || f.merged != f.before || objects > 0) {
			best, bestScore = f.path, score
		}
		if f.depth == maxSubtreeDepth || f.depth > 1 && f.merged == f.before {
			continue
		}
		before, err := r.Entries(f.before)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			if entry.IsTree {
				queue = append(queue, folder{f.path + entry.Name + "/", entry.ID, find(before, entry.Name).ID, f.depth + 1})
			}
		}
	}
	return best, nil
}

// likeness returns the shares of the incoming entries that a tree has by name, and unchanged.
func likeness(incoming, entries []Entry) (names, objects float64) {
	ids := make(map[string]OID, len(entries))
	for _, entry := range entries {
		ids[entry.Name] = entry.ID
	}
	for _, entry := range incoming {
		if id, ok := ids[entry.Name]; ok {
			names++
			if id == entry.ID {
				objects++
			}
		}
	}
	return names / float64(len(incoming)), objects / float64(len(incoming))
}

func find(entries []Entry, name string) Entry {
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name && e.IsTree }); i >= 0 {
		return entries[i]
	}
	return Entry{}
}
