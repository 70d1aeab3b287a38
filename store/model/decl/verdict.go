package decl

// What is what became of a name. The values are stored.
type What string

// What can become of a name.
const (
	Same    What = ""
	Added   What = "added"
	Removed What = "removed"
	Changed What = "changed"
)

// Breaks is whom a difference breaks. Zero means that it was shown to break nobody. The values are stored.
type Breaks int

const (
	// BreaksSource is for code that is compiled, or imported, again.
	BreaksSource Breaks = 1
	// BreaksBinaries is for programs that are not rebuilt.
	BreaksBinaries Breaks = 2
	// BreaksBoth is also the mask of the breaks that are certain.
	BreaksBoth = BreaksSource | BreaksBinaries
	// NotUnderstood is for a change that was shown neither to break nor to be compatible.
	NotUnderstood Breaks = 4
)

// Any reports whether something is known to break.
func (b Breaks) Any() bool { return b&BreaksBoth != 0 }

// Settled leaves out the doubt about a change that breaks something anyway.
func (b Breaks) Settled() Breaks {
	if b.Any() {
		return b & BreaksBoth
	}
	return b
}

// Weight rises from compatible, through not understood, to breaking both.
func (b Breaks) Weight() int {
	if b.Any() {
		return 1 + int(b.Settled())
	}
	return min(int(b), 1)
}

func (b Breaks) String() string {
	return [...]string{"nothing", "source", "binaries", "source and binaries"}[b&BreaksBoth]
}

// Verdict is how two forms of a name differ.
type Verdict struct {
	What   What
	Breaks Breaks
	Detail string // where the two texts do not show it at a glance
}
