package category

import "strings"

// A sense is something that a word can mean. A word has a set of them.
type sense uint32

const (
	// What a change does.
	adding sense = 1 << iota
	removing
	fixing
	guarding // handles a case that was not handled
	optimizing
	tidying
	moving
	bumping
	reverting
	changing

	// What it does that to.
	defect
	safeguard
	feature
	iface
	speed
	cost
	cosmetic
	typo
	private
	qualifier
	building
	unbuildable
	testware
	prose
	sample // a program, or else what a profiler takes
	pipeline
	version
	number
	platform

	preposition
	filler

	verbs = defect - 1 // every sense listed before defect
)

// Words that are listed once and inflected. A "+" joins a pair of words, of which the first is inflected.
var inflected = map[sense]string{
	adding: `create add implement introduce support expose provide allow extend export initial new define addition
		enable bring accept port integrate`,
	removing: "remove delete drop eliminate get+rid removal",
	fixing:   "fix correct correction resolve repair workaround work+around hotfix bugfix fixup",
	guarding: `address handle check validate guard prevent ensure make+sure protect initialize verify catch reset
		clear free harden sanitize honor respect account+for reject preserve clamp avoid don't do+not skip stop`,
	optimizing: `tune retune vectorize unroll parallelize optimize optimise optimization optimisation speed+up
		speedup accelerate`,
	tidying: `clean cleanup clean+up refactor simplify tidy reformat reorganize restructure rearrange
		consolidate silence suppress deduplicate refine modularize organize reorg extract centralize unify`,
	moving:    "move rename split reorder separate relocate",
	bumping:   "bump increment",
	reverting: "revert back+out undo roll+back rollback",
	changing: `migrate align hide restore change update use set switch modify adjust disable deprecate improve
		increase reduce limit return report force convert sync merge upgrade rewrite enhance rework pass print show
		replace require restrict make keep`,

	defect: `bug crash hang leak fault segfault deadlock race regression failure fail corruption overflow mismatch
		violation oob oom issue problem syntax+error corner+case edge+case`,
	safeguard: "check validation guard lock mutex workaround nullptr error fallback",
	feature:   "support implementation feature functionality capability ability enablement",
	iface: `api option flag support feature command argument interface extension env environment abi cli
		error+message`,
	speed: `tune fast+path prefetch vectorize optimize optimization optimisation speedup overhead latency`,
	cost:  "sync synchronization wait copy barrier flush allocation",
	cosmetic: `cppcheck cpplint pylint ruff mypy yapf codacy lint tidy whitespace indentation warning spelling
		copyright format+fix code+format type+hint type+annotation style cleanup clean+up refactor clang+format
		license+header nfc printout debug+print leftover duplicate`,
	cosmetic | typo:    "typo",
	cosmetic | private: "comment",
	private: `variable member class namespace declaration definition code file header include helper macro method
		function struct logic enum folder directory typedef template`,
	building: `wheel dependency build cmake makefile cmakelists cmakelists.txt package install installation rpath
		rpm deb debian cpack linker submodule dep compile compilation compiler toolchain installer requirement
		setup.py asan gcc clang msvc`,
	building | unbuildable: `compile+error compiler+error compilation+error compilation+issue build+error
		build+failure build+issue link+error linker+error missing+include missing+header undefined+reference
		undefined+symbol`,
	testware: `benchmark microbenchmark bench test testcase unittest kfdtest rocrtst gtest ctest pytest coverage
		e2e ut unit_test`,
	prose: `doc document documentation readme readme.md changelog changelog.md doxygen docstring description
		release+note guide tutorial license user+manual clarify`,
	sample:   "sample example",
	pipeline: "ci jenkins workflow pipeline codeowners runner github+action gitlab nightly",
	version:  "version soversion",
	filler:   "update change try+to",
}

// Words that are taken as they stand.
var literal = map[sense]string{
	guarding:   "properly correctly",
	optimizing: "fuse",
	defect: `to+fix wrong wrongly incorrect incorrectly invalid broken uninitialized stuck dangling unable cannot
		can't not+working out+of correctly properly correct proper faulty inconsistent double+free after+free should
		must segmentation coverity to+prevent thread+safe thread+safety nan cqe
		undefined not+supported`,
	safeguard: "missing missed",
	speed:     "fusions opt lazy faster slow slower performance perf efficient",
	cosmetic: `unused dead redundant unnecessary unneeded useless stale extraneous stray commented formatting
		naming spacing spaces cosmetic readability`,
	qualifier: "only by+default",
	platform:  "windows wsl",
	preposition: `for to in on of from with when if at by as after before during into since because while that
		which so`,
	filler: `a an the some more few minor small misc miscellaneous various several also now just fixed+size and
		code release rocm number wip review feedback other commit`,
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
