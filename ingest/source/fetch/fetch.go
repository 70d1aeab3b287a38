// Package fetch keeps a bare copy of an HTTP(S) remote in the cache. It needs no git program.
//
// It uses go-git's transport and pack parser, but not its Remote. That writes refs one file at a time, takes a cut
// answer for "up to date", accepts a shallow server's history as whole, and cannot be cancelled while it indexes.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"

	"rocaudit/ingest/source/git"
)

// Options are all optional.
type Options struct {
	Token     string
	TokenHost string        // the only host that gets Token, with its port if the address has one
	Mainlines []string      // the branches to fetch first, beside the default one
	PullHeads bool          // fetch the heads of pull requests too
	Stall     time.Duration // how long the server may stay silent; a minute by default

	Progress     func(detail string) // is never given text from the server
	TokenRefused func()              // is called when the fetch goes on without the token
}

const (
	// A connection that broke or a gateway that failed usually works again at once. What fails three times is down.
	attemptsPerBatch = 3
	retryPause       = 200 * time.Millisecond
)

// largeBlobs are left out of a download, since no diff would read them.
var largeBlobs = packp.FilterBlobLimit(git.MaxBlob+1, packp.BlobLimitPrefixNone)

// Fetch makes dir a bare repository with the branches, tags and default branch of a remote. It waits for any other
// process that is fetching into dir. If it fails or is killed, the batches that it finished are kept.
func Fetch(ctx context.Context, dir, address string, options Options) error {
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	server, err := newRemote(address, options)
	if err != nil {
		return err
	}
	defer server.close()
	f := &fetcher{Options: options, server: server}
	return server.explain(ctx, withMirror(ctx, dir, options.Progress, func(cache *mirror) error {
		f.cache = cache
		return f.fetchWithRetries(ctx)
	}))
}

type fetcher struct {
	Options
	server        *remote
	cache         *mirror
	batch         batch // the one under way
	filterRefused bool
}

func (f *fetcher) fetchWithRetries(ctx context.Context) error {
	for failures := map[batch]int{}; ; {
		err := f.fetchOnce(ctx)
		switch {
		case err == nil || ctx.Err() != nil:
			return err
		case f.server.dropRefusedToken(err):
			continue
		case !f.filterRefused && strings.Contains(err.Error(), "filter"): // a server can offer only other kinds
			f.filterRefused = true
			continue
		}
		if failures[f.batch]++; failures[f.batch] >= attemptsPerBatch || !f.server.mayRecover(err) {
			return err
		}
		pause, isNamed := f.server.retryAfter()
		if isNamed {
			f.Progress(fmt.Sprintf("waiting %v, as the server asks", pause))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(max(pause, time.Duration(failures[f.batch])*retryPause)):
		}
	}
}

func (f *fetcher) fetchOnce(ctx context.Context) error {
	session, err := f.server.connect()
	if err != nil {
		return err
	}
	advertised, err := session.AdvertisedReferencesContext(ctx)
	if errors.Is(err, transport.ErrEmptyRemoteRepository) {
		advertised = packp.NewAdvRefs()
	} else if err != nil {
		return err
	}
	if len(advertised.Shallows) > 0 {
		return errShallowServer
	}
	if err := f.cache.prepare(); err != nil {
		return err
	}
	offer := offerOf(advertised, f.Options)
	held, err := f.cache.refs()
	if err != nil {
		return err
	}
	downloads, err := plan(f.cache.dir, held, offer)
	if err != nil {
		return err
	}
	for _, d := range downloads {
		// An earlier batch has brought the tips that are ancestors of its own.
		if d.wants = slices.DeleteFunc(d.wants, f.cache.hasJustAdded); len(d.wants) == 0 {
			continue
		}
		f.batch = d.batch
		if err := f.download(ctx, session, advertised.Capabilities, d); err != nil {
			return err
		}
		// The server's refs may have moved on before a cut fetch is run again. These then tell it what the cache has.
		maps.Copy(held, d.refs)
		if err := f.cache.setRefs(held, offer.head); err != nil {
			return err
		}
	}
	if err := f.cache.setRefs(offer.refs, offer.head); err != nil {
		return err
	}
	return f.cache.mergeSmallPacks(ctx)
}

func (f *fetcher) download(
	ctx context.Context, session transport.UploadPackSession, offered *capability.List, d download,
) error {
	request := packp.NewUploadPackRequestFromCapabilities(offered)
	request.Wants, request.Haves = d.wants, d.haves
	if offered.Supports(capability.Filter) && !f.filterRefused {
		request.Filter = largeBlobs
		if err := request.Capabilities.Set(capability.Filter); err != nil {
			return err
		}
	}
	f.Progress(d.batch.String())
	response, err := session.UploadPack(ctx, request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Close() }() // only read
	var pack io.Reader = response
	if request.Capabilities.Supports(capability.Sideband64k) {
		pack = sideband.NewDemuxer(sideband.Sideband64k, response)
	} else if request.Capabilities.Supports(capability.Sideband) {
		pack = sideband.NewDemuxer(sideband.Sideband, response)
	}
	return f.cache.addPack(ctx, pack, func(detail string) { f.Progress(d.batch.String() + ", " + detail) })
}
