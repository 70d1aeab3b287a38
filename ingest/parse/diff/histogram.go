package diff

// maxOccurrences is git's own limit: a line that is more common than this anchors nothing.
const maxOccurrences = 64

// histogram is the diff that git merges with. It keeps a long run of equal lines that has a rare line in it, and goes
// on with what lies before and after that run. Where all shared lines are common, it searches for a minimal diff.
func (m *matcher) histogram(a, b sequence) bool {
	for len(a.symbols) > 0 && len(b.symbols) > 0 {
		kept, sharesLines := rarestRun(a.symbols, b.symbols)
		if kept.length == 0 {
			return !sharesLines || m.match(a, b)
		}
		if !m.histogram(a.slice(0, kept.a), b.slice(0, kept.b)) {
			return false
		}
		for i := range kept.length {
			m.keep(a.indexes[kept.a+i], b.indexes[kept.b+i])
		}
		a, b = a.slice(kept.a+kept.length, len(a.symbols)), b.slice(kept.b+kept.length, len(b.symbols))
	}
	return true
}

// equalRun is some lines in a row that both texts have.
type equalRun struct{ a, b, length int }

// rarestRun goes through b, and takes each run that is longer than the best so far, or has a rarer line.
func rarestRun(a, b []rune) (best equalRun, sharesLines bool) {
	inA := make(map[rune][]int, len(a))
	for i, symbol := range a {
		inA[symbol] = append(inA[symbol], i)
	}
	fewest := maxOccurrences + 1
	for j := 0; j < len(b); {
		occurrences, next, doneInA := inA[b[j]], j+1, 0
		sharesLines = sharesLines || len(occurrences) > 0
		if len(occurrences) > fewest {
			occurrences = nil
		}
		for _, i := range occurrences {
			if i < doneInA {
				continue
			}
			r, rarest := runAround(a, b, i, j), len(a)
			for _, symbol := range a[r.a : r.a+r.length] {
				rarest = min(rarest, len(inA[symbol]))
			}
			if r.length > best.length || rarest < fewest {
				best, fewest = r, rarest
			}
			next, doneInA = max(next, r.b+r.length), r.a+r.length
		}
		j = next
	}
	if fewest > maxOccurrences {
		return equalRun{}, sharesLines
	}
	return best, sharesLines
}

func runAround(a, b []rune, i, j int) equalRun {
	r := equalRun{i, j, 1}
	for r.a > 0 && r.b > 0 && a[r.a-1] == b[r.b-1] {
		r = equalRun{r.a - 1, r.b - 1, r.length + 1}
	}
	for r.a+r.length < len(a) && r.b+r.length < len(b) && a[r.a+r.length] == b[r.b+r.length] {
		r.length++
	}
	return r
}

// every is like shared, but keeps all lines: one that only one text has still ends a run.
func (c *Comparer) every() (a, b sequence) {
	for index, name := range c.lines.oldNames {
		a.symbols, a.indexes = append(a.symbols, firstSymbol+name), append(a.indexes, index)
	}
	for index, name := range c.lines.newNames {
		if name == onlyNew {
			name = int32(len(c.lines.old))
		}
		b.symbols, b.indexes = append(b.symbols, firstSymbol+name), append(b.indexes, index)
	}
	return a, b
}
