package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	gh "github.com/google/go-github/v60/github"
)

// Pull is a merged pull request. Times are seconds since the epoch.
type Pull struct {
	Number   int
	Title    string
	Login    string // empty for a deleted user
	Labels   []string
	MergedAt int64
	MergeSHA string
}

// Cursor says how far a repository's closed pull requests, last updated first, have been read.
// The zero value has read none.
type Cursor struct {
	ETag      string // of the first page
	Watermark int64  // the last update seen; everything older is read, but for the gaps
	Gaps      []Gap
}

// Gap is a stretch of the list that is still unread: a sync had no requests left for it, or its page failed.
type Gap struct {
	Page    int   `json:"page"`
	Reached int64 `json:"reached"` // the update just above the gap
	Floor   int64 `json:"floor"`   // updates before this are not part of it
	fresh   bool  // the page above was read a moment ago
	failed  bool  // in this sync
}

// page is one answer to the list.
type page struct {
	newest, oldest int64 // 0 if it is empty
	hasNext        bool
	etag           string
}

// readTop reads the first page, and notes a gap if that does not reach down to what is known.
// If the first page fails, the second stands in for it, and a later sync reads what is above.
func (s *session) readTop(ctx context.Context, repo *Repo) error {
	cursor := &repo.Cursor
	top, err := s.readPage(ctx, repo, 1, cursor.ETag)
	if status(err) == http.StatusNotModified {
		return nil
	}
	if err == nil {
		cursor.ETag = top.etag
		cursor.startAt(top, 1)
	} else if second, isRead := s.readPast(ctx, repo, 1, err); isRead {
		cursor.ETag = ""
		cursor.startAt(second, 2)
	}
	return err
}

func (c *Cursor) startAt(top page, number int) {
	c.continueBelow(top, Gap{Page: number, Floor: c.Watermark})
	c.Watermark = max(c.Watermark, top.newest)
}

// readGap reads the next page of a gap.
//
// The pages shift between syncs. An update moves a pull request to the top and pushes the others down, which only
// repeats some. But reopening one takes it off the list and pulls the others up, onto a page that was read already.
// So unless a resumed page overlaps what was read, the page above is read again.
func (s *session) readGap(ctx context.Context, repo *Repo, index int) error {
	cursor := &repo.Cursor
	gap := cursor.Gaps[index]
	read, err := s.readPage(ctx, repo, gap.Page, "")
	if err != nil {
		cursor.Gaps[index].failed = true
		if next, isRead := s.readPast(ctx, repo, gap.Page, err); isRead && next.newest > gap.Floor {
			cursor.Gaps[index].Floor = next.newest
			cursor.continueBelow(next, Gap{Page: gap.Page + 1, Floor: gap.Floor})
		}
		return err
	}
	cursor.Gaps = slices.Delete(cursor.Gaps, index, index+1)
	const second = 2 // the page above it is read in every sync
	if !gap.fresh && gap.Page > second && read.newest < gap.Reached {
		cursor.Gaps = append(cursor.Gaps, Gap{Page: gap.Page - 1, Reached: gap.Reached, Floor: gap.Reached + 1})
	}
	cursor.continueBelow(read, gap)
	return nil
}

// readPast reads the page after one that failed, so that a page which always fails hides only itself.
func (s *session) readPast(ctx context.Context, repo *Repo, failed int, cause error) (next page, isRead bool) {
	if stopsAll(cause) || isRefusal(cause) {
		return page{}, false
	}
	next, err := s.readPage(ctx, repo, failed+1, "")
	return next, err == nil
}

// continueBelow keeps what is left of a gap once a page of it is read. An empty page may have a next one.
func (c *Cursor) continueBelow(read page, gap Gap) {
	if read.oldest != 0 {
		gap.Reached = read.oldest
	}
	if read.hasNext && (read.oldest == 0 || read.oldest >= gap.Floor) {
		gap.Page, gap.fresh = gap.Page+1, true
		c.Gaps = append(c.Gaps, gap)
	}
}

// readPage builds its own request, since PullRequests.List cannot send an ETag.
func (s *session) readPage(ctx context.Context, repo *Repo, number int, etag string) (page, error) {
	const list = "repos/%s/pulls?state=closed&sort=updated&direction=desc&per_page=100&page=%d"
	address := fmt.Sprintf(list, repo.path(), number)
	request, err := s.client.api.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return page{}, err
	}
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	var closed []*gh.PullRequest
	response, err := s.client.send(ctx, func() (*gh.Response, error) { return s.client.api.Do(ctx, request, &closed) })
	if err != nil {
		return page{}, err
	}
	read := page{hasNext: response.NextPage != 0, etag: response.Header.Get("ETag")}
	for _, pull := range closed {
		if updated := pull.GetUpdatedAt(); !updated.IsZero() {
			read.newest, read.oldest = max(read.newest, updated.Unix()), updated.Unix()
		}
		if name := pull.GetBase().GetRepo().GetFullName(); IsPath(name) {
			repo.renamed = name
		}
		if !pull.GetMergedAt().IsZero() { // one that was only closed has a merge_commit_sha too
			repo.Pulls = append(repo.Pulls, pullOf(pull))
		}
	}
	return read, nil
}

func pullOf(from *gh.PullRequest) Pull {
	pull := Pull{
		Number: from.GetNumber(), Title: from.GetTitle(), Login: loginOf(from.GetUser()), Labels: []string{},
		MergedAt: from.GetMergedAt().Unix(), MergeSHA: from.GetMergeCommitSHA(),
	}
	for _, label := range from.Labels {
		pull.Labels = append(pull.Labels, label.GetName())
	}
	return pull
}
