package query

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"rocaudit/store"
	"rocaudit/store/model"
)

// WebRepo is a repository in force. With a web address, its commits become links.
type WebRepo struct {
	ID   int64          `json:"-"`
	Name string         `json:"name"`
	URL  model.Optional `json:"url,omitempty"`
}

// LoadWebRepos returns them in the order of the configuration.
func LoadWebRepos(tx *store.Tx) ([]WebRepo, error) {
	return store.Select(tx, func(r *WebRepo) []any { return []any{&r.ID, &r.Name, &r.URL} },
		`SELECT id, name, web_url FROM fact_repos WHERE position IS NOT NULL ORDER BY position`)
}

// EachWriter visits the author of each change, and then its co-authors.
func (ids ByID) EachWriter(tx *store.Tx, visit func(change int64, personKey string)) error {
	var change int64
	var key string
	return tx.Each([]any{&change, &key}, func() { visit(change, key) }, `
		SELECT change, person_key FROM derived_credits WHERE change IN (SELECT value FROM json_each(?))
		AND role <> 'reviewer' ORDER BY change, role, person_key`, store.JSONList(ids))
}

// RepoCopy is a commit of a change in one repository.
type RepoCopy struct {
	Change, Commit int64
	Repo           int64 // 0 if no branch or tag has it
	SHA            string
	Rule           model.CopyRule
}

// EachCopy visits the commits of each change, the original first.
func (ids ByID) EachCopy(tx *store.Tx, visit func(RepoCopy)) error {
	var c RepoCopy
	return tx.Each([]any{&c.Change, &c.Commit, &c.Repo, &c.SHA, &c.Rule}, func() { visit(c) }, `
		SELECT change, c.id, ifnull(repo_id, 0), sha, rule
		FROM derived_commits d JOIN fact_commits c ON c.id = d.commit_id
		LEFT JOIN derived_repo_commits USING (commit_id)
		WHERE change IN (SELECT value FROM json_each(?)) ORDER BY change, c.id <> change, committed_at, sha`,
		store.JSONList(ids))
}

// The ways in which a name leads to a commit. As in LookUp, a name means what the first way that knows it says.
const (
	byRecord = iota // a Change-Id of its own, GitHub's word, a SHA
	byMergeOrHead
	byMergeSubject
	byMarker
	byQuote
	byOpenHead
)

// names gathers the commits that each name stands for.
type names struct {
	commits map[string][]int64
	ways    map[string]int
	repos   map[int64][]string // what each is called
}

func (n names) add(name string, way int, commit int64) {
	if known, isKnown := n.ways[name]; !isKnown || way < known {
		n.ways[name], n.commits[name] = way, nil
	}
	if n.ways[name] == way {
		n.commits[name] = append(n.commits[name], commit)
	}
}

func (n names) addPull(repo int64, number string, way int, commit int64) {
	for _, name := range n.repos[repo] {
		n.add(name+"#"+number, way, commit)
	}
}

// LoadNames returns all that LookUp finds commits by, besides their own SHAs and tickets: a Change-Id, the SHA of a
// merge, of an absent origin or of a pull request's head, "clr#43", and the "#43" of a subject. All are in lower case,
// and a merge stands for what it brought in.
func LoadNames(tx *store.Tx, repos []WebRepo) (map[string][]int64, error) {
	n := names{map[string][]int64{}, map[string]int{}, map[int64][]string{}}
	for _, repo := range repos {
		n.repos[repo.ID] = []string{model.FoldName(repo.Name)}
		if onWeb := model.FoldName(path.Base(string(repo.URL))); repo.URL != "" && onWeb != n.repos[repo.ID][0] {
			n.repos[repo.ID] = append(n.repos[repo.ID], onWeb)
		}
	}
	for _, load := range []func(*store.Tx) error{n.loadIDs, n.loadPulls, n.loadSubjects, n.loadHeads, n.expandMerges} {
		if err := load(tx); err != nil {
			return nil, err
		}
	}
	return n.commits, nil
}

func (n names) loadIDs(tx *store.Tx) error {
	var name string
	var way int
	var commit int64
	return tx.Each([]any{&name, &way, &commit}, func() { n.add(strings.ToLower(name), way, commit) }, `
		SELECT gerrit_id, iif(change IS NULL, ?2, ?1), commit_id FROM derived_commits WHERE gerrit_id IS NOT NULL
		UNION ALL SELECT value, ?3, commit_id FROM fact_trailers t WHERE key = 'change-id'
			AND NOT EXISTS (SELECT 1 FROM derived_commits WHERE gerrit_id = t.value)
		UNION ALL SELECT sha, ?1, commit_id FROM derived_absent_origins
		UNION ALL SELECT sha, ?1, id FROM fact_commits WHERE id IN (SELECT merge_id FROM fact_merges)`,
		byRecord, byMergeOrHead, byQuote)
}

func (n names) loadPulls(tx *store.Tx) error {
	var repo, commit int64
	var number string
	var way int
	return tx.Each([]any{&repo, &number, &way, &commit}, func() { n.addPull(repo, number, way, commit) }, `
		SELECT repo_id, number, ?1, change FROM derived_pulls
		UNION ALL SELECT repo_id, number, ?2, commit_id FROM `+pullLandings(`SELECT id FROM fact_commits`)+`
		UNION ALL SELECT repo_id, number, ?3, id FROM fact_pull_heads h
			JOIN fact_commits c ON c.sha = lower(hex(h.sha)) WHERE NOT is_merge`, byRecord, byMergeOrHead, byOpenHead)
}

var (
	mergedPull = regexp.MustCompile(`^Merge pull request #(\d+) `)
	pullSuffix = regexp.MustCompile(`\(#(\d+)\)`)
	markedPull = regexp.MustCompile(`/([\w.-]+)#(\d+) \(commit `)
)

func (n names) loadSubjects(tx *store.Tx) error {
	var repo, commit int64
	var subject, marked string
	return tx.Each([]any{&commit, &repo, &subject, &marked}, func() {
		if found := mergedPull.FindStringSubmatch(subject); found != nil {
			n.addPull(repo, found[1], byMergeSubject, commit)
		}
		for _, found := range pullSuffix.FindAllStringSubmatch(subject, -1) {
			n.addPull(repo, found[1], byQuote, commit)
			n.add("#"+found[1], byQuote, commit)
		}
		for _, found := range markedPull.FindAllStringSubmatch(marked, -1) {
			n.add(model.FoldName(found[1])+"#"+found[2], byMarker, commit)
		}
	}, `SELECT c.id, iif(is_mirror, 0, repo_id), subject, iif(instr(message, ' (commit '), message, '')
		FROM fact_commits c JOIN derived_commits d ON d.commit_id = c.id JOIN derived_repo_commits USING (commit_id)
		WHERE instr(subject, '#') OR instr(message, ' (commit ')`)
}

// loadHeads adds the SHAs of the pull requests that are known by now, and then the issues that messages quote.
func (n names) loadHeads(tx *store.Tx) error {
	var repo, sha string
	var number, change int64
	name := func() string { return fmt.Sprint(model.FoldName(path.Base(repo)), "#", number) }
	addHead := func() { n.commits[sha] = append(n.commits[sha], n.commits[name()]...) }
	err := tx.Each([]any{&repo, &number, &sha}, addHead,
		`SELECT name, number, lower(hex(h.sha)) FROM fact_pull_heads h JOIN fact_repos ON id = repo_id AND pull_heads
		WHERE NOT EXISTS (SELECT 1 FROM fact_commits c WHERE c.sha = lower(hex(h.sha)))`)
	if err != nil {
		return err
	}
	return tx.Each([]any{&repo, &number, &change}, func() { n.commits[name()] = append(n.commits[name()], change) },
		`SELECT repo, number, change FROM derived_quoted_issues`)
}

func (n names) expandMerges(tx *store.Tx) error {
	brought := map[int64][]int64{}
	var merge, first, last int64
	err := tx.Each([]any{&merge, &first, &last}, func() {
		for commit := first; commit <= last; commit++ {
			brought[merge] = append(brought[merge], commit)
		}
	}, `SELECT merge_id, first_id, last_id FROM fact_merges`)
	for name, commits := range n.commits {
		for _, commit := range commits {
			n.commits[name] = append(n.commits[name], brought[commit]...)
		}
	}
	return err
}
