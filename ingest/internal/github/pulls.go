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

// Gap is a stretch of the list that a sync had no requests left for.
type Gap struct {
	Page    int   `json:"page"`
	Reached int64 `json:"reached"` // the update just above the gap
	Floor   int64 `json:"floor"`   // updates before this are not part of it
	fresh   bool  // the page above was read a moment ago
}

// page is one answer to the list.
type page struct {
	newest, oldest int64 // 0 if it is empty
	hasNext        bool
	etag           string
}

// readTop reads the first page, and notes a gap if that does not reach down to what is known.
func (s *session) readTop(ctx context.Context, repo *Repo) error {
	top, err := s.readPage(ctx, repo, 1, repo.Cursor.ETag)
	if status(err) == http.StatusNotModified {
		return nil
	} else if err != nil {
		return err
	}
	cursor := &repo.Cursor
	cursor.continueBelow(top, Gap{Page: 1, Floor: cursor.Watermark})
	cursor.ETag, cursor.Watermark = top.etag, max(cursor.Watermark, top.newest)
	return nil
}

// readGap reads the next page of a gap. Updates move pull requests to the top, so pages that have
// shifted since repeat some. Only one that is reopened shifts them the other way; so unless a
// resumed page overlaps what was read, the page above is read again.
func (s *session) readGap(ctx context.Context, repo *Repo, index int) error {
	cursor := &repo.Cursor
	gap := cursor.Gaps[index]
	read, err := s.readPage(ctx, repo, gap.Page, "")
	if err != nil {
		return err
	}
	cursor.Gaps = slices.Delete(cursor.Gaps, index, index+1)
	if !gap.fresh && gap.Page > 2 && read.newest < gap.Reached {
		cursor.Gaps = append(cursor.Gaps, Gap{Page: gap.Page - 1, Reached: gap.Reached, Floor: gap.Reached + 1})
	}
	cursor.continueBelow(read, gap)
	return nil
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
	address := fmt.Sprintf("repos/%s/pulls?state=closed&sort=updated&direction=desc&per_page=100&page=%d", repo.path(), number)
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
