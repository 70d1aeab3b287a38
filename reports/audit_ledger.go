package reports

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/store"
)

// auditFacts reads what the checks ask for, once. After an error it reads nothing, so that checks need not handle one.
type auditFacts struct {
	tx      *store.Tx
	err     error
	repos   map[int64]auditRepo
	homes   map[string]auditHome // by component
	targets []target
	ledgers map[string]*ledger
	graph   *commitGraph // read on first use
}

type auditRepo struct {
	id   int64
	name string
	url  optional
}

// auditHome is a component's own repository; repo is 0 for a project that only a monorepo has.
type auditHome struct {
	component  string
	repo       int64
	isMonorepo bool
}

func auditRows[Row any](f *auditFacts, fields func(*Row) []any, query string, args ...any) (rows []Row) {
	if f.err == nil {
		rows, f.err = store.Select(f.tx, fields, query, args...)
	}
	return rows
}

func auditColumn[Value any](f *auditFacts, query string, args ...any) []Value {
	return auditRows(f, func(v *Value) []any { return []any{v} }, query, args...)
}

func (f *auditFacts) each(into []any, visit func(), query string, args ...any) {
	if f.err == nil {
		f.err = f.tx.Each(into, visit, query, args...)
	}
}

func loadAuditFacts(tx *store.Tx) *auditFacts {
	f := &auditFacts{tx: tx, repos: map[int64]auditRepo{}, homes: map[string]auditHome{}, ledgers: map[string]*ledger{}}
	var r auditRepo
	f.each([]any{&r.id, &r.name, &r.url}, func() { f.repos[r.id] = r }, `SELECT id, name, web_url FROM fact_repos`)
	var h auditHome
	f.each([]any{&h.component, &h.repo, &h.isMonorepo}, func() { f.homes[foldName(h.component)] = h }, `SELECT name, coalesce(repo_id, 0), is_monorepo FROM derived_components`)
	if f.err == nil {
		f.targets, f.err = loadTargets(tx)
	}
	return f
}

// ledger is one component's changes, and what holds each.
type ledger struct {
	*auditFacts
	auditHome
	releases, branches, mainlines []target // each by rank
	changes                       []*tracked
	byID                          map[int64]*tracked
}

// tracked is a change in one component.
type tracked struct {
	id                   int64
	key, title, category string
	isDrop, undone       bool
	isUnknown            bool // whether a release has it
	files, copyCount     int
	landedAt             moment
	runs                 []heldRun
	mootIn               []int // the ranks of targets that lack it and, by their files, do not miss it

	reverts, revertedBy, contains, relands []*tracked
	copies                                 []placedCopy // read on first use
}

type heldRun struct {
	first, last         int
	byContent, reverted bool
}

func (f *auditFacts) ledger(component string) *ledger {
	if f.ledgers[component] != nil {
		return f.ledgers[component]
	}
	l := &ledger{auditFacts: f, auditHome: f.homes[foldName(component)], byID: map[int64]*tracked{}}
	f.ledgers[component] = l
	kinds := map[string]*[]target{"release": &l.releases, "release-branch": &l.branches, "mainline": &l.mainlines}
	for _, t := range f.targets {
		if t.component == component {
			*kinds[t.kind] = append(*kinds[t.kind], t)
		}
	}
	l.loadChanges()
	l.loadRelation("derived_reverts", "reverted", func(c, other *tracked) {
		c.reverts, other.revertedBy = append(c.reverts, other), append(other.revertedBy, c)
	})
	l.loadRelation("derived_squashes", "contained", func(c, other *tracked) { c.contains = append(c.contains, other) })
	l.loadRelation("derived_relands", "original", func(c, other *tracked) { c.relands = append(c.relands, other) })
	return l
}

func (l *ledger) loadChanges() {
	var row tracked
	var run heldRun
	l.each([]any{&row.id, &row.key, &row.title, &row.category, &row.isDrop, &row.undone, &row.isUnknown, &row.files, &row.copyCount, &row.landedAt,
		&run.first, &run.last, &run.byContent, &run.reverted,
	}, func() {
		if l.byID[row.id] == nil {
			c := row
			l.byID[c.id], l.changes = &c, append(l.changes, &c)
		}
		l.byID[row.id].runs = append(l.byID[row.id].runs, run)
	}, `
		SELECT ch.change, ch.key, ch.title, ch.category, ch.is_drop, cc.undone, cc.status = 'unknown', ch.files, ch.copies, cc.landed_at,
			h.first_rank, h.last_rank, h.evidence = 'content', h.reverted
		FROM derived_holdings h CROSS JOIN derived_change_components cc USING (change, component) CROSS JOIN derived_changes ch USING (change)
		WHERE h.component = ?`, l.component)
	var rank int
	l.each([]any{&row.id, &rank}, func() {
		if c := l.byID[row.id]; c != nil {
			c.mootIn = append(c.mootIn, rank)
		}
	}, `SELECT change, rank FROM derived_moot_gaps WHERE component = ?`, l.component)
	slices.SortFunc(l.changes, func(a, b *tracked) int { return cmp.Or(cmp.Compare(a.landedAt, b.landedAt), cmp.Compare(a.key, b.key)) })
}

func (l *ledger) loadRelation(table, column string, link func(c, other *tracked)) {
	var from, to int64
	l.each([]any{&from, &to}, func() {
		if l.byID[from] != nil && l.byID[to] != nil {
			link(l.byID[from], l.byID[to])
		}
	}, `SELECT r.change, r.`+column+` FROM `+table+` r JOIN derived_changes a USING (change) JOIN derived_changes b ON b.change = r.`+column+` ORDER BY a.key, b.key`)
}

func (c *tracked) runAt(t target) (heldRun, bool) {
	for _, run := range c.runs {
		if run.first <= t.rank && t.rank <= run.last {
			return run, true
		}
	}
	return heldRun{}, false
}

// heldBy is true of a change that was reverted there too.
func (c *tracked) heldBy(t target) bool {
	_, held := c.runAt(t)
	return held
}

func (c *tracked) inEffectIn(t target) bool {
	run, held := c.runAt(t)
	return held && !run.reverted
}

func (c *tracked) inHistoryOf(t target) bool {
	run, held := c.runAt(t)
	return held && !run.byContent
}

// isRevert is true also where what it undoes is not known.
func (c *tracked) isRevert() bool { return len(c.reverts) > 0 || strings.HasPrefix(c.title, "Revert ") }

// isHousekeeping is true of what each branch does for itself.
func (c *tracked) isHousekeeping() bool { return c.category == "version" || c.category == "ci" }

// isProduct is false for what no user runs.
func (c *tracked) isProduct() bool {
	return !c.isHousekeeping() && c.category != "docs" && c.category != "tests"
}

// mendsWords catch the fixes that release notes file elsewhere, such as "Add a header for GCC 15" or "Fix the static build".
var mendsWords = regexp.MustCompile(`(?i)\b(?:(?:hot|bug)?fix(?:e[sd]|ing)?|crash\w*|segfaults?|leaks?|hangs?|deadlocks?|regressions?|CVE-\d+|(?:gcc|clang|glibc)[ -]?\d+)\b`)

func (c *tracked) isFix() bool {
	if c.isDrop || c.files == 0 || c.isRevert() || !c.isProduct() {
		return false
	}
	return c.category == "fixed" || c.category != "cleanup" && mendsWords.MatchString(c.title)
}

// label names a change in a line of evidence.
func (l *ledger) label(c *tracked) string { return shortSHA(l.landedCopy(c).sha) + " " + c.title }

// series is a version without its patch level: 6.2.1 and the branch 6.2.x are one series.
func (t target) series() string {
	parts := strings.Split(string(t.sortKey), ".")
	return strings.Join(parts[:min(len(parts), 2)], ".")
}

func targetsWhere(all []target, keep func(target) bool) []target {
	return slices.DeleteFunc(slices.Clone(all), func(t target) bool { return !keep(t) })
}

func targetNames(all []target) (names []string) {
	for _, t := range all {
		names = append(names, t.name)
	}
	return names
}

// previous returns the newest release of a lower version.
func (l *ledger) previous(t target) (target, bool) {
	for _, release := range slices.Backward(l.releases) {
		if release.sortKey < t.sortKey {
			return release, true
		}
	}
	return target{}, false
}

// isMootRevert is true of a revert that a target has no use for, since it is already as the revert would leave it.
func (c *tracked) isMootRevert(t target) bool {
	return len(c.reverts) > 0 && !slices.ContainsFunc(c.reverts, func(undone *tracked) bool { return undone.inEffectIn(t) })
}

// isSpentSquash is true of a squash of which a target has every part.
func (c *tracked) isSpentSquash(t target) bool {
	return len(c.contains) > 0 && !slices.ContainsFunc(c.contains, func(part *tracked) bool { return !part.heldBy(t) })
}

// isMissedBy reports whether a target lacks a change, and its files show that.
func (c *tracked) isMissedBy(t target) bool {
	return c.isMissingFrom(t) && !slices.Contains(c.mootIn, t.rank)
}

// isMissingFrom reports whether a target's history lacks a change in every form.
func (c *tracked) isMissingFrom(t target) bool {
	return !c.heldBy(t) && !c.isDrop && c.files > 0 && !c.isMootRevert(t) && !c.isSpentSquash(t) &&
		!slices.ContainsFunc(c.relands, func(original *tracked) bool { return original.inEffectIn(t) })
}
