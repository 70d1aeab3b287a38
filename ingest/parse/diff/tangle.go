package diff

import (
	"math/bits"
	"slices"
)

// manyEdits is where the library's search, whose time is the square of the edits, falls behind searchTangle,
// whose time is the product of the lengths. Generated tables get there; source code hardly ever does.
const manyEdits = 200

// isTangled reports whether two sequences are manyEdits apart even if the order of their lines is ignored.
func isTangled(a, b []rune) bool {
	if len(a)+len(b) < manyEdits {
		return false
	}
	// Symbols that share a slot can only make the count too low, and a map would cost more than the search saves.
	const slots = 1024
	var surplus [slots]int32
	for _, symbol := range a {
		surplus[symbol%slots]++
	}
	for _, symbol := range b {
		surplus[symbol%slots]--
	}
	edits := 0
	for _, count := range surplus {
		edits += int(max(count, -count))
	}
	return edits >= manyEdits
}

// bitRow has a bit for each symbol of a sequence.
type bitRow []uint64

func (r bitRow) has(i int) bool { return r[i/64]&(1<<(i%64)) != 0 }

// searchTangle finds a longest common subsequence by the textbook's table, 64 cells at a time.
func (m *matcher) searchTangle(a, b sequence) {
	table := commonTable(a.symbols, b.symbols)
	kept := make([]anchor, 0, min(len(a.symbols), len(b.symbols)))
	for i, j := len(a.symbols), len(b.symbols); i > 0 && j > 0; {
		switch {
		case table[j].has(i - 1): // as long a subsequence does without this line of a
			i--
		case !table[j-1].has(i - 1): // or without this line of b
			j--
		default:
			i, j = i-1, j-1
			kept = append(kept, anchor{i, j})
		}
	}
	for _, pair := range slices.Backward(kept) {
		m.keep(a.indexes[pair.a], b.indexes[pair.b])
	}
}

// commonTable returns rows in which bit i of row j is clear if a[:i+1] has more in common with b[:j] than a[:i] has.
// The recurrence is that of Crochemore and others, "A fast and practical bit-vector algorithm for the longest
// common subsequence problem" (2001).
func commonTable(a, b []rune) []bitRow {
	width := (len(a) + 63) / 64
	positions := positionsIn(a, width)
	table := []bitRow{slices.Repeat(bitRow{^uint64(0)}, width)}
	for j, symbol := range b {
		above, matches := table[j], positions[symbol]
		if matches == nil {
			table = append(table, above)
			continue
		}
		row := make(bitRow, width)
		var sum, carry uint64
		for w := range row {
			sum, carry = bits.Add64(above[w], above[w]&matches[w], carry)
			row[w] = sum | above[w]&^matches[w]
		}
		table = append(table, row)
	}
	return table
}

func positionsIn(symbols []rune, width int) map[rune]bitRow {
	positions := map[rune]bitRow{}
	for i, symbol := range symbols {
		row := positions[symbol]
		if row == nil {
			row = make(bitRow, width)
			positions[symbol] = row
		}
		row[i/64] |= 1 << (i % 64)
	}
	return positions
}
