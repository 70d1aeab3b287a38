package show

import (
	"cmp"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// shownChange is all that is known of one change. A commit that is on no branch, and no copy of one that is, has no
// key.
type shownChange struct {
	Key        query.Optional   `json:"change_key"`
	ChangeID   query.Optional   `json:"change_id"`
	Title      string           `json:"title"`
	Category   query.Category   `json:"category"`
	Author     string           `json:"author"`
	AuthoredAt query.Moment     `json:"authored_at"`
	Added      query.LineCount  `json:"added"`
	Deleted    query.LineCount  `json:"deleted"`
	Tickets    []string         `json:"tickets"`
	Copies     []*shownCopy     `json:"copies"`
	Releases   []*releaseStatus `json:"releases"`
	Related    []relatedShown   `json:"related"`
	Pulls      []shownPull      `json:"pull_requests"`
	Upstream   query.Optional   `json:"upstream"` // the address of the upstream whose commit it is

	id int64
}

type shownCopy struct {
	SHA         string         `json:"sha"`
	Repos       []string       `json:"repos"`
	Branches    []copyInRepo   `json:"branches"`
	Rule        query.CopyRule `json:"rule"` // null for the original
	Detail      query.Optional `json:"detail"`
	CommittedAt query.Moment   `json:"committed_at"`

	id int64
}

type copyInRepo struct {
	Repo string   `json:"repo"`
	Refs []string `json:"refs"`

	url   query.Optional
	names query.LineList // of the refs, in short
}

type relatedShown struct {
	Relation relation     `json:"relation"`
	Key      string       `json:"change_key"`
	Title    string       `json:"title"`
	At       query.Moment `json:"committed_at"`

	isWorkInProgress bool
}

type shownPull struct {
	Repo   string `json:"repo"`
	Number int    `json:"number"`
	Title  string `json:"title"`

	url query.Optional
}

// shownSet loads changes with one query for each kind of detail, however many they are.
type shownSet struct {
	tx      *store.Tx
	changes []*shownChange // oldest first
	byID    map[int64]*shownChange
	ids     string
}

const amongShown = ` IN (SELECT value FROM json_each(?1))`

func loadShown(tx *store.Tx, commits []int64, refs []query.TrackedRef) ([]*shownChange, error) {
	s := &shownSet{tx: tx, byID: map[int64]*shownChange{}}
	ids, err := s.loadOriginals(commits)
	if err != nil {
		return nil, err
	}
	s.ids = store.JSONList(ids)
	return s.changes, cmp.Or(s.loadChanges(ids, refs), s.loadCopies(), s.loadRelated(), s.loadPulls(),
		s.loadUpstream(refs))
}

// loadOriginals starts each change from its original commit, which is all there is of a commit in no change.
func (s *shownSet) loadOriginals(commits []int64) (ids query.ByID, err error) {
	c := shownChange{Tickets: []string{}, Releases: []*releaseStatus{}, Related: []relatedShown{}, Pulls: []shownPull{}}
	err = s.tx.Each([]any{&c.id, &c.ChangeID, &c.Title, &c.Author, &c.AuthoredAt}, func() {
		s.byID[c.id] = new(c)
		s.changes, ids = append(s.changes, s.byID[c.id]), append(ids, c.id)
	}, `SELECT c.id, d.gerrit_id, c.subject, ifnull(p.name, c.author_name), c.authored_at
		FROM fact_commits c
		JOIN derived_commits d ON d.commit_id = c.id
		LEFT JOIN derived_people p ON p.person_key = d.person_key
		WHERE c.id IN (SELECT ifnull(change, commit_id) FROM derived_commits WHERE commit_id`+amongShown+`)
		ORDER BY c.committed_at, c.authored_at, c.sha`, store.JSONList(commits))
	return ids, err
}

func (s *shownSet) loadCopies() error {
	var change int64
	var c shownCopy
	var inRepo copyInRepo
	return s.tx.Each([]any{
		&change, &c.id, &c.SHA, &c.Rule, &c.Detail, &c.CommittedAt, &inRepo.Repo, &inRepo.url,
		(*query.LineList)(&inRepo.Refs), &inRepo.names,
	}, func() {
		owner := s.byID[change]
		if n := len(owner.Copies); n == 0 || owner.Copies[n-1].id != c.id {
			own := c
			own.Repos, own.Branches = []string{}, []copyInRepo{}
			owner.Copies = append(owner.Copies, &own)
		}
		if last := owner.Copies[len(owner.Copies)-1]; inRepo.Repo != "" {
			last.Repos, last.Branches = append(last.Repos, inRepo.Repo), append(last.Branches, inRepo)
		}
	}, `SELECT ifnull(d.change, c.id), c.id, c.sha, d.rule,
			(SELECT min(detail) FROM derived_links l WHERE l.commit_id = c.id AND l.rule = d.rule), c.committed_at,
			ifnull(r.name, ''), r.web_url,
			(SELECT group_concat(ref, char(10) ORDER BY kind, ref) FROM derived_branch_sets b
				WHERE b.id = rc.branch_set),
			(SELECT group_concat(short_name, char(10) ORDER BY kind, ref) FROM derived_branch_sets b
				WHERE b.id = rc.branch_set)
		FROM derived_commits d
		JOIN fact_commits c ON c.id = d.commit_id
		LEFT JOIN derived_repo_commits rc ON rc.commit_id = c.id
		LEFT JOIN fact_repos r ON r.id = rc.repo_id
		WHERE d.change`+amongShown+` OR d.commit_id`+amongShown+`
		ORDER BY d.rule IS NOT NULL, d.is_mirror, c.committed_at, c.sha, r.position`, s.ids)
}

func (s *shownSet) loadChanges(ids query.ByID, refs []query.TrackedRef) error {
	changes, err := query.LoadChanges(s.tx, ids, query.Summary, query.Original, query.Tickets, query.ReleaseStatus)
	if err == nil {
		err = query.SortByComponent(s.tx, changes)
	}
	if err != nil {
		return err
	}
	holdings, err := query.LoadHoldings(s.tx, ids)
	if err != nil {
		return err
	}
	gaps, err := query.LoadGaps(s.tx, ids)
	releases := releasesByComponent(refs)
	for _, c := range changes {
		shown := s.byID[c.ID]
		shown.Key, shown.Title, shown.Category = query.Optional(c.Key), c.Title, c.Category
		shown.ChangeID, shown.Tickets = cmp.Or(c.ChangeID, shown.ChangeID), c.Tickets
		shown.Added, shown.Deleted = c.TotalAdded, c.TotalDeleted
		key := c.InItsComponent()
		shown.Releases = append(shown.Releases, newReleaseStatus(c, releases[c.Component], holdings[key], gaps[key]))
	}
	return err
}

// relation is what a change is to another, such as "reverts" or "reverted-by".
type relation string

const squashedInto relation = "squashed-into"

// label returns the relation as the start of a line: "Reverted by".
func (r relation) label() string {
	return render.Capitalized(strings.NewReplacer("-by", " by", "-into", " into").Replace(string(r)))
}

func (s *shownSet) loadRelated() error {
	var change int64
	var r relatedShown
	return s.tx.Each([]any{&change, &r.Relation, &r.Key, &r.Title, &r.At, &r.isWorkInProgress}, func() {
		s.byID[change].Related = append(s.byID[change].Related, r)
	}, `
		WITH related (id, other, relation) AS (
			SELECT change, reverted, 'reverts' FROM derived_reverts
			UNION ALL SELECT reverted, change, 'reverted-by' FROM derived_reverts
			UNION ALL SELECT change, original, 're-lands' FROM derived_relands
			UNION ALL SELECT original, change, 're-landed-by' FROM derived_relands
			UNION ALL SELECT change, contained, 'contains' FROM derived_squashes
			UNION ALL SELECT contained, change, 'squashed-into' FROM derived_squashes)
		SELECT id, relation, ch.key, ch.title, ch.committed_at, relation = 'contains' AND NOT EXISTS (
			SELECT 1 FROM derived_change_components WHERE change = other AND stage <> 'squashed')
		FROM related JOIN derived_changes ch ON ch.change = other
		WHERE id`+amongShown+` ORDER BY ch.committed_at, ch.key, relation`, s.ids)
}

func (s *shownSet) loadPulls() error {
	var change int64
	var p shownPull
	return s.tx.Each([]any{&change, &p.Repo, &p.Number, &p.Title, &p.url}, func() {
		s.byID[change].Pulls = append(s.byID[change].Pulls, p)
	}, `
		WITH pulls AS (
			SELECT change, repo_id, number, title, merged_at FROM derived_pulls JOIN fact_pulls USING (repo_id, number)
			WHERE change`+amongShown+`
			UNION ALL
			SELECT change, repo_id, number, iif(evidence = 'lines', '', 'by ' || author_name || ': ' || subject), 0
			FROM derived_commits CROSS JOIN derived_pull_landings USING (commit_id)
			CROSS JOIN fact_pull_heads USING (repo_id, number) WHERE change`+amongShown+` AND evidence <> 'github')
		SELECT change, r.name, number, title, r.web_url FROM pulls JOIN fact_repos r ON r.id = repo_id
		ORDER BY merged_at, r.position, number`, s.ids)
}
