package reports

import (
	"slices"
	"strings"

	"rocaudit/store"
)

// shownChange is all that is known of one change. A commit that is on no branch, and no copy of one that is, has no key.
type shownChange struct {
	Key        optional       `json:"change_key"`
	ChangeID   optional       `json:"change_id"`
	Title      string         `json:"title"`
	Category   optional       `json:"category"`
	Author     string         `json:"author"`
	AuthoredAt moment         `json:"authored_at"`
	Added      lineCount      `json:"added"`
	Deleted    lineCount      `json:"deleted"`
	Tickets    []string       `json:"tickets"`
	Copies     []*shownCopy   `json:"copies"`
	Releases   []*standing    `json:"releases"`
	Related    []relatedShown `json:"related"`
	Pulls      []shownPull    `json:"pull_requests"`

	id int64
}

type shownCopy struct {
	SHA         string      `json:"sha"`
	Repos       []string    `json:"repos"`
	Branches    []copyPlace `json:"branches"`
	Rule        optional    `json:"rule"` // null for the original
	Detail      optional    `json:"detail"`
	CommittedAt moment      `json:"committed_at"`

	id int64
}

type copyPlace struct {
	Repo string   `json:"repo"`
	Refs []string `json:"refs"`

	url optional
}

// standing is a change's fate in one component.
type standing struct {
	Component    string     `json:"component"`
	Status       string     `json:"status"`
	FirstRelease optional   `json:"first_release"`
	Evidence     optional   `json:"evidence"`
	LandedAt     moment     `json:"landed_at"`
	Undone       bool       `json:"reverted_on_mainline"`
	InEffect     []string   `json:"in_effect_in"`
	Asked        *inRelease `json:"release,omitempty"`

	own  []target // the component's releases
	runs []holdingRun
}

type holdingRun struct {
	first, last int
	evidence    optional
	reverted    bool
}

// inRelease answers for the one release that was asked about.
type inRelease struct {
	Tag      string   `json:"tag"`
	Holds    string   `json:"holds"` // yes, no, reverted, untagged or unknown
	Evidence optional `json:"evidence"`
}

type relatedShown struct {
	Relation string `json:"relation"`
	Key      string `json:"change_key"`
	Title    string `json:"title"`
	At       moment `json:"committed_at"`
}

type shownPull struct {
	Repo   string `json:"repo"`
	Number int    `json:"number"`
	Title  string `json:"title"`

	url optional
}

// shownSet loads changes with one query for each kind of detail, however many they are.
type shownSet struct {
	tx      *store.Tx
	changes []*shownChange // oldest first
	byID    map[int64]*shownChange
	ids     string
}

const amongShown = ` IN (SELECT value FROM json_each(?1))`

func loadShown(tx *store.Tx, commits []int64, targets []target) ([]*shownChange, error) {
	s := &shownSet{tx: tx, byID: map[int64]*shownChange{}}
	var c shownChange
	var ids []int64
	err := tx.Each([]any{&c.id, &c.Key, &c.ChangeID, &c.Title, &c.Category, &c.Author, &c.AuthoredAt, &c.Added, &c.Deleted, (*lineList)(&c.Tickets)}, func() {
		own := c
		own.Releases, own.Related, own.Pulls = []*standing{}, []relatedShown{}, []shownPull{}
		s.changes, s.byID[c.id], ids = append(s.changes, &own), &own, append(ids, c.id)
	}, `SELECT c.id, ch.key, ifnull(ch.gerrit_id, d.gerrit_id), ifnull(ch.title, c.subject), ch.category, ifnull(p.name, c.author_name), c.authored_at,
			ch.added, ch.deleted, (SELECT group_concat(ticket, char(10)) FROM derived_tickets t WHERE t.change = c.id)
		FROM fact_commits c
		JOIN derived_commits d ON d.commit_id = c.id
		LEFT JOIN derived_changes ch ON ch.change = c.id
		LEFT JOIN derived_people p ON p.person_key = d.person_key
		WHERE c.id IN (SELECT ifnull(change, commit_id) FROM derived_commits WHERE commit_id`+amongShown+`)
		ORDER BY c.committed_at, c.authored_at, c.sha`, jsonList(commits))
	s.ids = jsonList(ids)
	for _, load := range []func() error{s.loadCopies, func() error { return s.loadStandings(targets) }, s.loadRelated, s.loadPulls} {
		if err == nil {
			err = load()
		}
	}
	return s.changes, err
}

func (s *shownSet) loadCopies() error {
	var change int64
	var c shownCopy
	var place copyPlace
	return s.tx.Each([]any{&change, &c.id, &c.SHA, &c.Rule, &c.Detail, &c.CommittedAt, &place.Repo, &place.url, (*lineList)(&place.Refs)}, func() {
		owner := s.byID[change]
		if n := len(owner.Copies); n == 0 || owner.Copies[n-1].id != c.id {
			own := c
			own.Repos, own.Branches = []string{}, []copyPlace{}
			owner.Copies = append(owner.Copies, &own)
		}
		if last := owner.Copies[len(owner.Copies)-1]; place.Repo != "" {
			last.Repos, last.Branches = append(last.Repos, place.Repo), append(last.Branches, place)
		}
	}, `SELECT ifnull(d.change, c.id), c.id, c.sha, d.rule,
			(SELECT min(detail) FROM derived_links l WHERE l.commit_id = c.id AND l.rule = d.rule), c.committed_at, ifnull(r.name, ''), r.web_url,
			(SELECT group_concat(ref, char(10) ORDER BY kind, ref) FROM derived_branch_sets b WHERE b.id = rc.branch_set)
		FROM derived_commits d
		JOIN fact_commits c ON c.id = d.commit_id
		LEFT JOIN derived_repo_commits rc ON rc.commit_id = c.id
		LEFT JOIN fact_repos r ON r.id = rc.repo_id
		WHERE d.change`+amongShown+` OR d.commit_id`+amongShown+`
		ORDER BY d.rule IS NOT NULL, d.is_mirror, c.committed_at, c.sha, r.position`, s.ids)
}

func (s *shownSet) loadStandings(targets []target) error {
	var change int64
	var st standing
	var run holdingRun
	releases := map[string][]target{}
	return s.tx.Each([]any{&change, &st.Component, &st.Status, &st.FirstRelease, &st.Evidence, &st.LandedAt, &st.Undone,
		&run.first, &run.last, &run.evidence, &run.reverted}, func() {
		owner := s.byID[change]
		if _, known := releases[st.Component]; !known {
			releases[st.Component] = targetsOf(targets, st.Component, "release")
		}
		if n := len(owner.Releases); n == 0 || owner.Releases[n-1].Component != st.Component {
			own := st
			own.own, own.InEffect = releases[st.Component], []string{}
			owner.Releases = append(owner.Releases, &own)
		}
		last := owner.Releases[len(owner.Releases)-1]
		last.runs = append(last.runs, run)
		for _, t := range last.own {
			if run.first <= t.rank && t.rank <= run.last && !run.reverted {
				last.InEffect = append(last.InEffect, t.name)
			}
		}
	}, `SELECT cc.change, cc.component, status, first_release, cc.evidence, landed_at, undone,
			ifnull(first_rank, -1), ifnull(last_rank, -1), h.evidence, ifnull(reverted, 0)
		FROM derived_change_components cc
		JOIN derived_components k ON k.name = cc.component
		LEFT JOIN derived_holdings h USING (change, component)
		WHERE cc.change`+amongShown+` ORDER BY k.position NULLS LAST, k.name, first_rank`, s.ids)
}

func (s *shownSet) loadRelated() error {
	var change int64
	var r relatedShown
	return s.tx.Each([]any{&change, &r.Relation, &r.Key, &r.Title, &r.At}, func() { s.byID[change].Related = append(s.byID[change].Related, r) }, `
		WITH related (id, other, relation) AS (
			SELECT change, reverted, 'reverts' FROM derived_reverts
			UNION ALL SELECT reverted, change, 'reverted-by' FROM derived_reverts
			UNION ALL SELECT change, original, 're-lands' FROM derived_relands
			UNION ALL SELECT original, change, 're-landed-by' FROM derived_relands
			UNION ALL SELECT change, contained, 'contains' FROM derived_squashes
			UNION ALL SELECT contained, change, 'squashed-into' FROM derived_squashes)
		SELECT id, relation, ch.key, ch.title, ch.committed_at FROM related JOIN derived_changes ch ON ch.change = other
		WHERE id`+amongShown+` ORDER BY ch.committed_at, ch.key, relation`, s.ids)
}

func (s *shownSet) loadPulls() error {
	var change int64
	var p shownPull
	return s.tx.Each([]any{&change, &p.Repo, &p.Number, &p.Title, &p.url}, func() { s.byID[change].Pulls = append(s.byID[change].Pulls, p) }, `
		SELECT change, r.name, number, p.title, r.web_url FROM derived_pulls JOIN fact_pulls p USING (repo_id, number)
		JOIN fact_repos r ON r.id = repo_id WHERE change`+amongShown+` ORDER BY p.merged_at, r.position, number`, s.ids)
}

func (st *standing) ask(release target) {
	own := sameRelease(st.own, release)
	if own == nil {
		st.Asked = &inRelease{Tag: release.name, Holds: "untagged"}
		return
	}
	st.Asked = &inRelease{Tag: own.name, Holds: "no"}
	if i := slices.IndexFunc(st.runs, func(r holdingRun) bool { return r.first <= own.rank && own.rank <= r.last }); i >= 0 {
		st.Asked.Holds, st.Asked.Evidence = "yes", st.runs[i].evidence
		if st.runs[i].reverted {
			st.Asked.Holds = "reverted"
		}
	} else if st.Status == "unknown" && own.isDrop && st.LandedAt <= own.datedAt {
		st.Asked.Holds = "unknown"
	}
}

// spans names the releases in which the change is in effect, as runs: "rocm-6.0.2, rocm-6.1.0 to rocm-6.2.2".
func (st *standing) spans() string {
	var spans []string
	has := func(i int) bool { return i < len(st.own) && slices.Contains(st.InEffect, st.own[i].name) }
	for i := 0; i < len(st.own); i++ {
		if first := i; has(i) {
			for has(i + 1) {
				i++
			}
			spans = append(spans, strings.Join(slices.Compact([]string{st.own[first].name, st.own[i].name}), " to "))
		}
	}
	return strings.Join(spans, ", ")
}

// isGone reports whether it shipped, and the newest release does not have it in effect.
func (st *standing) isGone() bool {
	return len(st.InEffect) > 0 && !slices.Contains(st.InEffect, st.own[len(st.own)-1].name)
}

// lastGap names the last releases that lack it between two that have it, or is "".
func (st *standing) lastGap() string {
	has := func(t target) bool { return slices.Contains(st.InEffect, t.name) }
	first := slices.IndexFunc(st.own, has)
	for end := len(st.own) - 1; first >= 0 && end > first; end-- {
		if start := end; !has(st.own[end]) {
			for !has(st.own[start-1]) {
				start--
			}
			return strings.Join(slices.Compact([]string{st.own[start].name, st.own[end].name}), " to ")
		}
	}
	return ""
}
