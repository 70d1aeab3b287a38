package history

import "slices"

// Pin is a submodule, and the commit that it points at.
type Pin struct {
	Path, URL string
	SHA       string // "" where a commit removes the pin
}

// Pinning is a repository that has submodules. Its commits are a graph of their own, with first parents only, since
// one that is read for its pins alone has none in the History.
type Pinning struct {
	Repo              // whose refs point into Graph
	Graph    *History // has nothing but its Nodes
	Moves    map[ID][]Pin
	Versions []string // by commit: of ROCm, as its version.json has it
	PinsOnly bool
}

// Line returns a commit's first parents and itself, the oldest first.
func (p *Pinning) Line(tip ID) []ID {
	line := []ID{tip}
	for c := p.Graph.Nodes[tip]; len(c.Parents) > 0; c = p.Graph.Nodes[c.Parents[0]] {
		line = append(line, c.Parents[0])
	}
	slices.Reverse(line)
	return line
}
