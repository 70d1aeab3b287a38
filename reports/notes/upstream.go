package notes

import "rocaudit/reports/render"

// readMerged counts what each fork took from its upstream. That is not ROCm's work, so none of it is listed.
func (r reader) readMerged(n *Notes) error {
	if n.Narrowed { // an upstream's commit has no person, path or category
		return nil
	}
	counts, err := r.scope.MergedFromUpstream(r.tx)
	for _, c := range n.Components {
		c.FromUpstream = counts[c.Name]
	}
	return err
}

// mergedSentences has one for each fork that merged anything.
func (n *Notes) mergedSentences() (sentences []render.Text) {
	for _, c := range n.Components {
		if c.FromUpstream > 0 {
			commits := render.Plural(c.FromUpstream, "commit", "commits")
			sentences = append(sentences, render.Plainf("%s merged %s from upstream.", c.Name, commits))
		}
	}
	return sentences
}
