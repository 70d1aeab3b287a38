package diff

// keepIfObvious settles two sequences that are equal but for symbols which only one of them has. They have just one
// minimal diff, so no search could find another. Most edits are of this kind, and searching them all would
// make a first sync 8% slower.
func (m *matcher) keepIfObvious(a, b sequence) bool {
	m.round++
	for _, symbol := range a.symbols {
		m.seen[symbol-firstSymbol].inA = m.round
	}
	for _, symbol := range b.symbols {
		m.seen[symbol-firstSymbol].inB = m.round
	}
	hunks, nextOld, nextNew := m.diff.Hunks, m.nextOld, m.nextNew
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		for i < len(a.symbols) && m.seen[a.symbols[i]-firstSymbol].inB != m.round {
			i++
		}
		for j < len(b.symbols) && m.seen[b.symbols[j]-firstSymbol].inA != m.round {
			j++
		}
		if i == len(a.symbols) && j == len(b.symbols) {
			return true
		}
		if i == len(a.symbols) || j == len(b.symbols) || a.symbols[i] != b.symbols[j] {
			m.diff.Hunks, m.nextOld, m.nextNew = hunks, nextOld, nextNew
			return false
		}
		m.keep(a.indexes[i], b.indexes[j])
	}
}

// sighting is the last round of keepIfObvious in which each sequence had a symbol.
type sighting struct{ inA, inB int32 }
