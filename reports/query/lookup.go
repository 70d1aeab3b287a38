package query

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

var (
	commitAddress = regexp.MustCompile(`(?i)/commits?/([0-9a-f]{4,40})\b`)
	changeIDName  = regexp.MustCompile(`(?i)^(?:change-id:\s*)?i([0-9a-f]{4,40})$`)
	shaName       = regexp.MustCompile(`(?i)^(?:commit\s+)?([0-9a-f]{4,40})$`)
	// A SHA as it stands in "Fixes:", a cherry-pick line, a mirror marker, GitHub's clr@SHA, "git describe" or
	// "git log --oneline".
	quotedSHA   = regexp.MustCompile(`(?i)(?:^|fixes: *|commit:? +|@|-\d+-g)([0-9a-f]{7,40})(?:$|[\s)\]])`)
	ticketName  = regexp.MustCompile(`(?i)^(?:.*/)?([a-z][a-z0-9]*?)[-_ #]*(\d+)$`)
	releaseName = regexp.MustCompile(`(?i)^[a-z-]*\d+(?:\.\d+)+$`)
	bareNumber  = regexp.MustCompile(`^#?\d+$`)
)

// shortestSHA is git's usual abbreviation. A marker is matched by no less, since it is not checked against a commit.
const shortestSHA = 7

// Found is the commits that a name stands for.
type Found struct {
	Commits []int64
	How     string // where that is not plain
	SHA     string // in full, if the name is that of one commit
}

// NotFoundError is a name that the database lacks.
type NotFoundError struct{ what string }

func (e NotFoundError) Error() string { return e.what }

// LookUp takes what people paste, with the brackets and punctuation that come along.
func LookUp(tx *store.Tx, name string) (Found, error) {
	name = strings.Trim(name, PastedPunctuation)
	if m := commitAddress.FindStringSubmatch(name); m != nil {
		return lookUpSHA(tx, strings.ToLower(m[1]))
	}
	if m := changeIDName.FindStringSubmatch(name); m != nil {
		return lookUpChangeID(tx, "I"+strings.ToLower(m[1]))
	}
	tickets, err := lookUpTicket(tx, name)
	if err != nil || len(tickets.Commits) > 0 {
		return tickets, err
	}
	for _, pattern := range []*regexp.Regexp{shaName, quotedSHA} {
		if m := pattern.FindStringSubmatch(name); m != nil {
			return lookUpSHA(tx, strings.ToLower(m[1]))
		}
	}
	if named, isIssue := parseIssue(name); isIssue {
		return lookUpIssue(tx, named)
	}
	if m := ticketName.FindStringSubmatch(name); m != nil {
		return Found{}, NotFoundError{"no change has the ticket " + strings.ToUpper(m[1]) + "-" + m[2]}
	}
	return Found{}, unreadableName(name)
}

// unreadableName guesses what was meant, to name the next step.
func unreadableName(name string) error {
	switch {
	case releaseName.MatchString(name):
		return Usagef("%s looks like a release; for what is new in it, use \"rocaudit notes %[1]s\"", name)
	case bareNumber.MatchString(name):
		return Usagef("%s needs its repository or its project, as in clr#%s or SWDEV-%[2]s", name,
			strings.TrimPrefix(name, "#"))
	case strings.Contains(name, "://"):
		return Usagef("%q is the address of no commit, issue or pull request", name)
	}
	return Usagef("%q is no SHA, Change-Id, ticket, REPO#N, URL, file, nightly or declared name; "+
		"to search messages, use \"rocaudit report changes --grep\"", name)
}

func lookUpTicket(tx *store.Tx, name string) (f Found, err error) {
	spellings := []string{strings.ToUpper(name)}
	if m := ticketName.FindStringSubmatch(name); m != nil {
		spellings = append(spellings, strings.ToUpper(m[1])+"-"+m[2])
	}
	f.Commits, err = store.Column[int64](tx, `
		SELECT change FROM derived_tickets WHERE ticket IN (SELECT value FROM json_each(?))`, store.JSONList(spellings))
	return f, err
}

type candidate struct {
	id, group    int64 // group is the change, or the commit if it has none
	sha, subject string
	isMerge      bool
}

func candidates(tx *store.Tx, where string, args ...any) ([]candidate, error) {
	return store.Select(tx, func(c *candidate) []any {
		return []any{&c.id, &c.group, &c.sha, &c.subject, &c.isMerge}
	}, `
		SELECT c.id, ifnull(d.change, c.id), c.sha, c.subject, c.is_merge
		FROM fact_commits c JOIN derived_commits d ON d.commit_id = c.id WHERE `+where+` ORDER BY c.sha`, args...)
}

func ambiguous(name string, all []candidate) error {
	const most = 10 // with more candidates, another digit is quicker than reading them
	text := name + " could be any of these; give more of it"
	for _, c := range lists.First(all, most) {
		text += fmt.Sprintf("\n  %.12s  %.70s", c.sha, render.Clean(c.subject))
	}
	if len(all) > most {
		text += fmt.Sprintf("\n  and %d more", len(all)-most)
	}
	return Usagef("%s", text)
}

func lookUpSHA(tx *store.Tx, prefix string) (Found, error) {
	how := ""
	all, err := candidates(tx, store.StartsWith("c.sha", "?1"), prefix)
	if err == nil && len(all) == 0 && len(prefix) >= shortestSHA {
		how = "no repository has that commit, but a mirror names it"
		all, err = candidates(tx, `c.id IN (SELECT commit_id FROM derived_absent_origins WHERE `+
			store.EitherStartsWith("sha", "?1")+`)`, prefix)
	}
	switch {
	case err != nil:
		return Found{}, err
	case len(all) == 0:
		return lookUpHeadSHA(tx, prefix)
	case how == "" && slices.ContainsFunc(all, func(c candidate) bool { return c.group != all[0].group }):
		return Found{}, ambiguous(prefix, all)
	case all[0].isMerge:
		how = "a merge, which stands for what it brought in"
	}
	found, err := commitsOf(tx, all, how)
	if strings.HasPrefix(all[0].sha, prefix) {
		found.SHA = all[0].sha
	}
	return found, err
}

func lookUpChangeID(tx *store.Tx, prefix string) (Found, error) {
	const quoted = `c.id IN (SELECT commit_id FROM fact_trailers WHERE key = 'change-id' AND value LIKE ? || '%')`
	where, how := store.StartsWith("d.gerrit_id", "?1"), ""
	ids, err := store.Column[string](tx, `SELECT DISTINCT gerrit_id FROM derived_commits d WHERE `+where, prefix)
	if err != nil {
		return Found{}, err
	}
	if len(ids) == 0 {
		where, how = quoted, "its message quotes that Change-Id"
	}
	all, err := candidates(tx, where, prefix)
	switch {
	case err != nil:
		return Found{}, err
	case len(all) == 0:
		return Found{}, NotFoundError{"no commit has the Change-Id " + prefix}
	case len(ids) > 1:
		return Found{}, ambiguous(prefix, all)
	}
	if plain := lists.Where(all, func(c candidate) bool { return !c.isMerge }); len(plain) > 0 {
		all = plain
	}
	return commitsOf(tx, all, how)
}

// ChangesNamed returns the changes with a copy whose SHA or Change-Id starts so, in any letter case.
func ChangesNamed(tx *store.Tx, prefix string) (ids ByID, err error) {
	column := "c.sha"
	prefix = strings.ToLower(prefix)
	if strings.HasPrefix(prefix, "i") {
		column, prefix = "d.gerrit_id", "I"+prefix[1:]
	}
	all, err := candidates(tx, store.StartsWith(column, "?1")+` AND +d.change IS NOT NULL`, prefix)
	for _, c := range all {
		ids = append(ids, c.group)
	}
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// lookUpPull believes GitHub, then a merge commit or a marker, and last a "(#N)", which often means another
// repository's.
func lookUpPull(tx *store.Tx, repoName, digits string) (f Found, err error) {
	number, _ := strconv.ParseInt(digits, 10, 32) // too large a number is simply not found
	var repo int64
	var name string
	if err := tx.Get([]any{&repo, &name}, `SELECT id, name FROM fact_repos WHERE position IS NOT NULL AND
		(replace(lower(name), '_', '-') = ?1 OR replace(lower(web_url), '_', '-') LIKE '%/' || ?1)`,
		model.FoldName(repoName)); err != nil {
		return f, err
	} else if repo == 0 {
		return f, NotFoundError{fmt.Sprintf("no synced repository is called %q", repoName)}
	}
	if f.Commits, err = store.Column[int64](tx, `SELECT change FROM derived_pulls WHERE repo_id = ? AND number = ?`,
		repo, number); err != nil || len(f.Commits) > 0 {
		return f, err
	}
	if f, err = lookUpHead(tx, repo, number); err != nil || len(f.Commits) > 0 {
		return f, err
	}
	const (
		mentions = `c.id IN (SELECT docid FROM message_search WHERE message MATCH ?2) AND `
		inRepo   = ` AND EXISTS (SELECT 1 FROM derived_repo_commits r WHERE r.commit_id = c.id AND r.repo_id = ?1)`
	)
	for _, way := range []struct{ where, how string }{
		{`c.is_merge AND c.subject GLOB 'Merge pull request #' || ?2 || ' *' AND NOT d.is_mirror` + inRepo,
			"by its merge commit; GitHub has not confirmed it"},
		{`instr(c.message, '/' || (SELECT name FROM fact_repos WHERE id = ?1) || '#' || ?2 || ' (commit ')`,
			"by a mirror marker"},
		{`instr(c.subject, '(#' || ?2 || ')') AND NOT d.is_mirror` + inRepo,
			"by the number in its subject, which may be another repository's; GitHub has not confirmed it"},
	} {
		if all, err := candidates(tx, mentions+way.where, repo, strconv.FormatInt(number, 10)); err != nil {
			return f, err
		} else if len(all) > 0 {
			return commitsOf(tx, all, way.how)
		}
	}
	return lookUpOpenPull(tx, repo, number, name+"#"+digits)
}

func commitsOf(tx *store.Tx, all []candidate, how string) (Found, error) {
	f := Found{How: how}
	for _, c := range all {
		if !c.isMerge {
			f.Commits = append(f.Commits, c.id)
			continue
		}
		brought, err := broughtIn(tx, c.id)
		if err != nil {
			return f, err
		}
		f.Commits = append(f.Commits, brought...)
	}
	return f, nil
}

// broughtIn returns the commits that a merge stands for. An upstream's merge stands for itself.
func broughtIn(tx *store.Tx, merge int64) ([]int64, error) {
	var isStored bool
	err := tx.Get([]any{&isStored}, `SELECT true FROM fact_merges WHERE merge_id = ?`, merge)
	if err != nil || !isStored {
		return []int64{merge}, err
	}
	return store.Column[int64](tx, `SELECT id FROM fact_merges
		CROSS JOIN fact_commits ON id BETWEEN first_id AND last_id WHERE merge_id = ? AND NOT is_merge`, merge)
}
