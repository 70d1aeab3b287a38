package notes

import "slices"

// cancel takes out the changes that are reverted among these, with their reverts. It goes from the newest,
// so that a re-land cancels the revert and leaves the first change standing.
func cancel(changes []*Change) {
	byKey := map[string]*Change{}
	for _, c := range changes {
		byKey[c.Key] = c
	}
	for _, revert := range slices.Backward(inOrderOfUndoing(changes, byKey)) {
		if len(revert.Reverts) == 0 || revert.RevertedBy != nil {
			continue
		}
		isNews := false
		for _, undone := range revert.Reverts {
			switch target := byKey[undone.Key]; {
			case target != nil && (!undone.BackAgain || isRedone(target, revert, changes)):
				target.Reverted, target.RevertedBy = true, revert
				target.cancel()
			case !undone.BackAgain:
				isNews = true
			}
		}
		if !isNews {
			revert.cancel()
		}
	}
}

// inOrderOfUndoing puts a revert after what it undoes, which the dates do not when one merge lands both.
func inOrderOfUndoing(changes []*Change, byKey map[string]*Change) []*Change {
	var ordered []*Change
	seen := map[*Change]bool{}
	var visit func(*Change)
	visit = func(c *Change) {
		if c == nil || seen[c] {
			return
		}
		seen[c] = true
		for _, undone := range c.Reverts {
			visit(byKey[undone.Key])
		}
		ordered = append(ordered, c)
	}
	for _, c := range changes {
		visit(c)
	}
	return ordered
}

// isRedone reports whether a change of its own brings the target back, and is listed in its stead.
func isRedone(target, revert *Change, changes []*Change) bool {
	return slices.ContainsFunc(changes, func(c *Change) bool { return c != revert && slices.Contains(c.Redoes, target.Key) })
}

func (c *Change) cancel() {
	if c.Listing == Listed || c.Listing == Routine {
		c.Listing = Cancelled
	}
}
