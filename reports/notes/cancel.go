package notes

import "slices"

// cancel takes out the changes that are reverted among these, with their reverts. It goes from the newest,
// so that a re-land cancels the revert and leaves the first change standing.
func cancel(changes []*Change) {
	byKey := map[string]*Change{}
	for _, c := range changes {
		byKey[c.Key] = c
	}
	for _, c := range slices.Backward(inOrderOfUndoing(changes, byKey)) {
		if len(c.Reverts) > 0 && len(c.RevertedBy) == 0 {
			c.cancelReverted(byKey)
		}
	}
	// A re-land that is a change of its own stands in for the first attempt.
	for _, c := range shown(changes) {
		for _, key := range c.Redoes {
			if first := byKey[key]; first != nil {
				first.Reverted = true
				first.cancel()
			}
		}
	}
}

// cancelReverted leaves a revert standing only if it takes out something older.
func (c *Change) cancelReverted(byKey map[string]*Change) {
	takesOutOlder := false
	for _, undone := range c.Reverts {
		switch reverted := byKey[undone.Key]; {
		case undone.BackAgain:
		case reverted == nil:
			takesOutOlder = true
		default:
			reverted.Reverted, reverted.RevertedBy = true, slices.Insert(reverted.RevertedBy, 0, c)
			reverted.cancel()
		}
	}
	if !takesOutOlder {
		c.cancel()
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

func (c *Change) cancel() {
	if c.Listing == Listed || c.Listing == Routine {
		c.Listing = Cancelled
	}
}

// supersede folds each change whose edit was replaced under the change whose edit holds.
func (c *Component) supersede(changes []*Change) {
	standing := map[string]*Change{}
	// From the newest, so that a later change has been judged before those that it replaced.
	for _, change := range slices.Backward(listedAs(Listed, changes)) {
		standing[change.Key] = change
		i := slices.IndexFunc(change.ReplacedBy, func(key string) bool { return standing[key] != nil })
		if i < 0 || c.changesAPI(change) {
			continue
		}
		last := standing[change.ReplacedBy[i]]
		change.Listing, change.SupersededBy, standing[change.Key] = Superseded, last.Key, last
		change.replacement = last
		last.Supersedes = slices.Insert(last.Supersedes, 0, change)
	}
}
