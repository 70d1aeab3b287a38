package category

import "strings"

// A sense is something that a word can mean. A word has a set of them.
type sense uint64

const (
	// What a change does.
	adding sense = 1 << iota
	enabling
	removing
	fixing
	guarding // handles a case that was not handled
	avoiding
	optimizing
	reducing
	tidying
	moving
	renaming
	showing
	bumping
	documenting
	reverting
	changing

	// What it does that to.
	defect
	vague   // a defect, unless the title says that it is cosmetic: "lint issues"
	symptom // a defect, unless it is what the change works on: "error"
	safeguard
	missing
	feature
	iface
	speed
	slowness
	cost
	clutter
	cosmetic
	typo
	qualifier
	condition
	private
	building
	unbuildable
	publishing
	routine
	compiler
	linter
	deprecation
	testware
	prose
	description
	specimen // a sample program, or else what a profiler takes
	pipeline
	version
	number
	hardware
	reported // the tag of a tester's report, whose title is the symptom

	preposition
	filler

	verbs = defect - 1 // every sense listed before defect
)

// Words that are listed once and inflected. A "+" joins a pair of words, of which the first is inflected.
var inflected = map[sense]string{
	adding: `create add implement introduce support expose provide allow extend export initial new define addition
		wire bring accept first+version first+pass draft finish port teach`,
	enabling: "enable",
	removing: "remove delete drop eliminate purge retire get+rid removal",
	fixing:   `fix correct correction solve repair workaround work+around hotfix bugfix fixup rectify unblock mitigate`,
	guarding: `early+return return+early address resolve plug return+error handle check validate guard prevent escape
		patch ensure make+sure protect initialize init verify catch reset clear free release harden deal+with
		sanitize destroy honor respect account+for take+into fail reject refuse tolerate preserve clamp recover`,
	avoiding: "avoid don't dont do+not skip stop no+need bypass",
	optimizing: `tune retune autotune fuse vectorize unroll parallelize optimize optimise optimization optimisation
		speed+up speedup accelerate fast+path fold hoist coalesce precompute memoize`,
	reducing: "reduce minimize cache reuse defer cut shrink",
	tidying: `streamline pacify clean clean+code cleanup clean+up cleaning refactor simplify tidy reformat reorganize
		restructure rearrange consolidate factor+out silence quiet suppress lint indent deduplicate refine generalize
		modularize modularization modernize decouple organize reorg reorganization polish dedupe encapsulate
		centralize decompose prune extract consolidation simplification dedup`,
	moving:      "move rename split replace reorder separate relocate unify",
	bumping:     "bump increment",
	documenting: "document clarify describe",
	reverting:   "revert back+out backout undo roll+back rollback",
	changing: `migrate align lower raise combine hide restore change update use set switch modify adjust disable
		deprecate improve increase limit return report force convert sync integrate merge upgrade reimplement rewrite
		enhance revamp standardize rework pass print show wait turn+off remove+use reenable relax prefer require
		restrict pin downgrade tweak revise overhaul redesign`,

	defect: `bug crash hang leak fault segfault seg+fault deadlock race regression failure fail corruption corrupt
		breakage overflow underflow mismatch abort softhang bsod tdr collision violation inconsistency oob defect oom
		corner+case edge+case work+again`,
	safeguard: `check validation validate guard lock mutex fence workaround nullptr null+check error+handling
		paramcheck protection fallback`,
	feature: `support implementation implement feature functionality capability interop introduce ability enablement
		prototype skeleton`,
	iface: `api option flag support feature command argument interface extension field env environment abi cli metric
		query help+text help+output`,
	speed: `tuning tune fast+path fusion vectorization prefetch optimize optimization optimisation speedup speed+up
		overhead performance+drop perf+drop throughput autotune optim double+buffer binary+size`,
	cost:    "sync synchronization wait copy barrier lock marker flush allocation latency call",
	clutter: "printout debug+print debug+code debug+output duplicate leftover todo remnant fixme duplication",
	cosmetic: `cppcheck clang+tidy review+comment license+date license+year license+header license+annotation
		name+change variable+name coding+convention naming newline whitespace white+space indentation comment warning
		spelling copyright apply+format format+fix code+format format+import line+ending formatter fmt gofmt isort
		pylint mypy yapf spacing type+hint typehint type+annotation clippy ruff pep8 nit indent formatting style
		cleanup clean+up refactor clang+format merge+conflict lint tab nfc`,
	typo: "typo",
	private: `variable member class namespace declaration definition code file header include helper macro method
		function struct logic structure enum folder directory typedef template module const private`,
	building: `include+path wheel setup+script dependency build cmake makefile cmakelists cmakelists.txt package
		packaging install installation rpath runpath rpm deb debian cpack linker linking submodule dep find_package
		compilation toolchain sanitizer asan setup.py cmakelist pip gnuinstalldirs ccache googletest`,
	testware: `benchmark microbenchmark bench testing test testcase unittest subtest dtest kfdtest rocrtst gtest
		ctest pytest unit_test coverage codecov fixture e2e performance+test perf+test ut`,
	prose: `doc documentation readme readme.md changelog changelog.md doxygen release+note sphinx readthedocs rtd
		guide tutorial markdown user+manual`,
	pipeline: `ci jenkins workflow pipeline codeql codeowners runner jenkinsfile dependabot github+action gitlab
		nightly pre+commit cicd cron`,
	version:     "version soversion so+version",
	filler:      "update change try+to attempt+to",
	renaming:    "rename move",
	symptom:     "error exception nan",
	deprecation: "deprecation",
	compiler:    "gcc gcc's clang flang msvc nvcc werror build compile compilation visual+studio",
	showing:     "print show report display dump log",
	linter:      "lint cppcheck codacy clang+tidy clippy",
	vague:       "issue problem",
	description: "description docstring disclaimer comment",
	publishing:  "release",
	building | unbuildable: `compile+error compiler+error compilation+error compilation+issue build+error
		build+failure build+issue link+error missing+include missing+header undeclared
		undefined+reference undefined+symbol linker+error build+break`,
	routine: "function routine",
}

// Words that are taken as they stand.
var literal = map[sense]string{
	guarding: "properly correctly gracefully",
	reducing: "lazily",
	changing: "make made making let keep",
	defect: `erroneous erroneously corrupted causing causes to+fix hung wrong wrongly incorrect incorrectly invalid
		broken uninitialized negative stuck dangling undefined unable cannot can't observed not+working not+work
		doesn't+work out+of correctly properly correct proper faulty intermittent inconsistent double+free after+free
		should must segmentation gracefully coverity to+prevent not+supported not+defined thread+safe thread+safety
		robust robustness too needs+to need+to appropriate ensuring core+dumped`,
	feature:  "configurable optional",
	missing:  "missing missed not+set not+initialized",
	iface:    "deprecated error+code error+codes error+message error+messages error+string error+name",
	slowness: "slow slowness slowdown performance perf performance+drop perf+drop overhead throughput",
	speed:    "opt lazy faster slow slower performance perf fast efficient efficiency",
	clutter: `unused dead redundant obsolete unnecessary unneeded useless stale orphaned superfluous extraneous
		pointless bogus stray legacy extra commented old trailing not+used longer+used longer+needed`,
	cosmetic: `space+alignment spaces licensing static+analysis tidy cosmetic cosmetics readability clarity
		no+functional iwyu constness for+consistency`,
	building:  "built",
	prose:     "example examples license licenses",
	specimen:  "sample samples example examples",
	reported:  "cqe qr blocker",
	qualifier: "only by+default",
	condition: "only+when only+if before",

	preposition: `for to in on of from with when if at by as after before during under into since because while that
		which so`,
	filler: `debugging a an the some more few minor small misc miscellaneous various several also now just fixed+size
		fixed+address and code wip review feedback further additional other quick temporary partial always`,
}

var vocabulary = func() map[string]sense {
	table := map[string]sense{}
	for senses, words := range inflected {
		for word := range strings.FieldsSeq(words) {
			for _, form := range forms(word) {
				table[form] |= senses
			}
		}
	}
	for senses, words := range literal {
		for word := range strings.FieldsSeq(words) {
			table[word] |= senses
		}
	}
	return table
}()

// opensPair spares most words the search for a pair.
var opensPair = func() map[string]bool {
	words := map[string]bool{}
	for phrase := range vocabulary {
		if first, _, isPair := strings.Cut(phrase, "+"); isPair {
			words[first] = true
		}
	}
	return words
}()

// forms returns a word's regular forms, among some that English lacks and no title has.
func forms(phrase string) []string {
	word, second, isPair := strings.Cut(phrase, "+")
	stem, last := strings.TrimSuffix(word, "e"), word[len(word)-1:]
	list := []string{word, word + "s", stem + "es", stem + "ed", stem + "ing", word + last + "ed", word + last + "ing"}
	if stem, ok := strings.CutSuffix(word, "y"); ok {
		list = append(list, stem+"ies", stem+"ied")
	}
	if isPair {
		for i := range list {
			list[i] += "+" + second
		}
		list = append(list, phrase+"s")
	}
	return list
}
