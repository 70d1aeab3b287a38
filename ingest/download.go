package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"sync"
	"sync/atomic"

	"rocaudit/ingest/source/fetch"
	"rocaudit/ingest/source/git"
)

// downloadsAtOnce keeps a connection busy while another's pack is indexed, and is far below what GitHub throttles.
const downloadsAtOnce = 4

// downloads is what the fetches of one sync share.
type downloads struct {
	offline      sync.Map // errors by host; such a host is not tried again
	tokenRefused atomic.Bool
}

// download fetches a source into the cache, under whichever spelling of its name is there already.
func (s *syncer) download(ctx context.Context, src *source) error {
	address, _ := url.Parse(src.config.URL) // validated
	if err, isOffline := s.downloads.offline.Load(address.Host); isOffline {
		return err.(error)
	}
	path := filepath.Join(s.Cache, src.Name+".git")
	found, _ := git.Find(filepath.Dir(path), filepath.Base(path)) // there may be no cache yet
	src.path = cmp.Or(found, path)
	s.Progress(Step{Repo: src.Name, Doing: Fetching})
	defer s.Progress(Step{Repo: src.Name, Doing: Fetching, Ended: true})
	err := fetch.Fetch(ctx, src.path, src.config.URL, fetch.Options{
		Token: s.Token, TokenHost: s.rules.GitHub.Host(),
		Mainlines: src.config.Mainline, PullHeads: src.config.wantsPullHeads(),
		Progress:     func(detail string) { s.Progress(Step{Repo: src.Name, Doing: Fetching, Detail: detail}) },
		TokenRefused: func() { s.downloads.tokenRefused.Store(true) },
	})
	if errors.Is(err, fetch.ErrOffline) {
		err = fmt.Errorf(`%w; read clones that you have with "rocaudit sync --from DIR", or try "rocaudit demo"`, err)
	}
	if errors.Is(err, fetch.ErrOffline) || errors.Is(err, fetch.ErrBackOff) {
		first, _ := s.downloads.offline.LoadOrStore(address.Host, err)
		return first.(error)
	}
	return err
}
