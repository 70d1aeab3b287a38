package ingest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"rocaudit/ingest/derive"
	"rocaudit/ingest/facts"
	"rocaudit/ingest/rules/person"
	"rocaudit/ingest/source/github"
	"rocaudit/store"
)

// askAgainAfter is how long it is remembered that GitHub knows no login for an address that is still in use.
const askAgainAfter = 30 * 24 * time.Hour

// inquiry is what one sync asks of GitHub.
type inquiry struct {
	repos     []*github.Repo
	ids       []int64 // of those
	questions []github.Question
	notBefore int64 // the end of a pause that GitHub asked for
}

// syncGitHub runs once git's facts are stored, so that nothing here can cost them.
func (s *syncer) syncGitHub(ctx context.Context, db *store.DB) error {
	in := s.newInquiry()
	if len(in.repos) == 0 {
		return nil
	}
	if err := db.Transact(ctx, func(tx *store.Tx) error { return in.load(tx, s.Now) }); err != nil {
		return err
	}
	if wait := in.notBefore - s.Now.Unix(); wait > 0 {
		s.summary.Warnings = append(s.summary.Warnings, fmt.Sprintf(
			"GitHub: not asked, since its secondary rate limit lasts another %d s; sync again after that", wait))
		return nil
	}
	progress := func(done, total int) { s.Progress(Step{Doing: "asking GitHub", Done: done, Total: total}) }
	progress(0, 0)
	options := github.Options{Settings: s.rules.GitHub, Token: s.Token, Progress: progress}
	result, err := github.Sync(ctx, options, in.repos, in.questions)
	if err != nil {
		return err
	}
	if result.Warning != "" {
		s.summary.Warnings = append(s.summary.Warnings, result.Warning)
	}
	// Answers are scarce, so they are kept even after Ctrl-C.
	err = db.Transact(context.WithoutCancel(ctx), func(tx *store.Tx) (err error) {
		s.summary.GitHub, err = in.save(tx, result, s.Now)
		return err
	})
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	return s.concludeAgain(ctx, db)
}

func (s *syncer) concludeAgain(ctx context.Context, db *store.DB) error {
	if state, err := StateOf(ctx, db, s.rules.Settings); err != nil || state == Current {
		return err
	}
	s.history = nil // the rules have left their marks on it
	s.Progress(Step{Doing: "joining pull requests and logins"})
	return db.Transact(ctx, func(tx *store.Tx) error {
		warnings, err := updateConclusions(tx, s.rules)
		s.summary.Warnings = append(s.summary.Warnings, warnings...)
		return err
	})
}

// newInquiry leaves out what is read in place, which needs no network, unless the configuration names an API.
func (s *syncer) newInquiry() *inquiry {
	in := &inquiry{}
	for _, src := range s.sources {
		path := src.config.GitHub
		if path == "" && !src.config.IsLocal() {
			path = s.rules.GitHub.Path(src.config.URL)
		}
		if !s.NoGitHub && path != "" && !src.PinsOnly && src.usable() && (src.fetched || s.rules.GitHub.API != "") {
			in.repos, in.ids = append(in.repos, &github.Repo{Path: path}), append(in.ids, src.id)
		}
	}
	return in
}

func (in *inquiry) load(tx *store.Tx, now time.Time) error {
	if err := tx.Get([]any{&in.notBefore}, `SELECT value FROM meta WHERE key = 'github_not_before'`); err != nil {
		return err
	}
	answers, err := loadAnswers(tx)
	if err != nil {
		return err
	}
	questions, err := in.loadQuestions(tx)
	for i, repo := range in.repos {
		err = errors.Join(err, loadCursor(tx, in.ids[i], repo))
		for _, q := range questions[in.ids[i]] {
			if last, asked := answers[q.Email]; !asked || last.isWorthRepeating(q, now) {
				q.Repo, q.Failures = repo, last.failures
				in.questions = append(in.questions, q)
			}
		}
	}
	return err
}

// answer is what came of the last question about an address.
type answer struct {
	hasLogin bool
	askedAt  int64
	failures int
}

func (a answer) isWorthRepeating(q github.Question, now time.Time) bool {
	isOld := a.askedAt <= now.Add(-askAgainAfter).Unix() && a.askedAt < q.LastUsed
	return !a.hasLogin && (a.failures > 0 || isOld)
}

func loadAnswers(tx *store.Tx) (map[string]answer, error) {
	answers := map[string]answer{}
	var email string
	var a answer
	err := tx.Each([]any{&email, &a.hasLogin, &a.askedAt, &a.failures}, func() { answers[email] = a },
		`SELECT email, login IS NOT NULL, asked_at, failures FROM fact_logins`)
	return answers, err
}

// loadCursor starts afresh if the name now stands for another repository on GitHub.
func loadCursor(tx *store.Tx, id int64, repo *github.Repo) error {
	path, gaps := "", "[]"
	err := tx.Get([]any{&path, &repo.Cursor.ETag, &repo.Cursor.Watermark, &gaps},
		`SELECT path, etag, watermark, gaps FROM fact_pull_cursors WHERE repo_id = ?`, id)
	if err != nil || !strings.EqualFold(path, repo.Path) {
		repo.Cursor = github.Cursor{}
		return err
	}
	return json.Unmarshal([]byte(gaps), &repo.Cursor.Gaps)
}

// loadQuestions returns them by repository. It asks by each address's oldest commit, which is the surest to have been
// pushed, and passes over the addresses that have a login.
func (in *inquiry) loadQuestions(tx *store.Tx) (map[int64][]github.Question, error) {
	type repoEmail struct {
		repo  int64
		email string
	}
	questions, indexes := map[int64][]github.Question{}, map[repoEmail]int{}
	var repo int64
	var q github.Question
	err := tx.Each([]any{&repo, &q.Email, &q.SHA, &q.LastUsed}, func() {
		q.Email = strings.ToLower(strings.TrimSpace(q.Email))
		if index, seen := indexes[repoEmail{repo, q.Email}]; seen {
			questions[repo][index].LastUsed = q.LastUsed
		} else if person.IsPersonal(q.Email) && person.Login(q.Email) == "" {
			indexes[repoEmail{repo, q.Email}], questions[repo] = len(questions[repo]), append(questions[repo], q)
		}
	}, `SELECT repo_id, author_email, sha, ifnull(authored_at, 0)
		FROM derived_commits CROSS JOIN fact_commits ON id = commit_id CROSS JOIN derived_repo_commits USING (commit_id)
		WHERE upstream_id IS NULL
			AND lower(author_email) NOT IN (SELECT email FROM fact_logins WHERE login IS NOT NULL)
			AND repo_id IN (SELECT value FROM json_each(?))
		ORDER BY authored_at, sha`, store.JSONList(in.ids))
	return questions, err
}

// save marks the conclusions as stale if it stores anything that bears on them.
func (in *inquiry) save(tx *store.Tx, result github.Result, now time.Time) (*GitHubSummary, error) {
	summary := &GitHubSummary{}
	var errs []error
	learned := false
	for i, repo := range in.repos {
		learned, errs = learned || len(repo.Pulls) > 0, append(errs, savePullFacts(tx, in.ids[i], repo))
	}
	for email, login := range result.Logins {
		learned = learned || login != ""
		errs = append(errs, tx.Exec(`INSERT OR REPLACE INTO fact_logins (email, login, asked_at) VALUES (?, ?, ?)`,
			email, facts.OrNull(login), now.Unix()))
	}
	for _, email := range result.Failed {
		errs = append(errs, tx.Exec(`INSERT INTO fact_logins (email, asked_at, failures) VALUES (?, ?, 1)
			ON CONFLICT DO UPDATE SET failures = failures + 1`, email, now.Unix()))
	}
	if result.Wait > 0 {
		// now is when the sync began, so GitHub's clock is the better one unless it is far off.
		from := min(max(result.WaitFrom.Unix(), now.Unix()), now.Add(time.Hour).Unix())
		errs = append(errs, tx.Exec(`INSERT OR REPLACE INTO meta (key, value) VALUES ('github_not_before', ?)`,
			from+int64(result.Wait.Seconds())))
	}
	if learned {
		errs = append(errs, derive.MarkBehind(tx))
	}
	return summary, errors.Join(append(errs, tx.Get([]any{&summary.Pulls, &summary.Logins},
		`SELECT (SELECT count(*) FROM fact_pulls), (SELECT count(login) FROM fact_logins)`))...)
}

func savePullFacts(tx *store.Tx, id int64, repo *github.Repo) error {
	if repo.Cursor.Watermark == 0 {
		return nil // nothing was read
	}
	gaps, _ := json.Marshal(append([]github.Gap{}, repo.Cursor.Gaps...)) // plain data
	errs := []error{
		tx.Exec(`DELETE FROM fact_pulls
			WHERE repo_id = (SELECT repo_id FROM fact_pull_cursors WHERE repo_id = ? AND path <> ?)`, id, repo.Path),
		tx.Exec(`INSERT OR REPLACE INTO fact_pull_cursors (repo_id, path, etag, watermark, gaps)
			VALUES (?, ?, ?, ?, ?)`,
			id, repo.Path, repo.Cursor.ETag, repo.Cursor.Watermark, string(gaps)),
	}
	for _, pull := range repo.Pulls {
		labels, _ := json.Marshal(pull.Labels) // plain data
		errs = append(errs, tx.Exec(`INSERT OR REPLACE INTO fact_pulls
			(repo_id, number, title, login, labels, merged_at, merge_sha) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			id, pull.Number, pull.Title, facts.OrNull(pull.Login), string(labels), pull.MergedAt,
			facts.OrNull(pull.MergeSHA)))
	}
	return errors.Join(errs...)
}
