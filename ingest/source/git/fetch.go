package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"
)

// FetchOptions are all optional.
type FetchOptions struct {
	Token     string
	TokenHost string        // the only host that gets Token, with its port if the address has one
	Progress  io.Writer     // gets one short line per Write, and never text from the server
	Stall     time.Duration // how long the server may stay silent; a minute by default
	PullHeads bool          // fetch the heads of pull requests too
}

const (
	// A connection that broke or a gateway that failed usually works again at once. What fails three times is down.
	fetchAttempts = 3
	retryPause    = 200 * time.Millisecond
	// havesPerRef is how far back from a moved ref the server is told what the cache has.
	havesPerRef = 100
)

// Fetch makes dir a bare repository with the branches, tags and default branch of an HTTP(S) remote.
// It waits for any other process that is fetching into dir, and starts afresh if dir is damaged.
// If it fails or is killed, the refs in dir are those of an earlier fetch, or none.
func Fetch(ctx context.Context, dir, url string, options FetchOptions) error {
	if options.Progress == nil {
		options.Progress = io.Discard
	}
	server, err := newRemote(url, options)
	if err != nil {
		return err
	}
	defer server.close()
	cache, err := lockMirror(ctx, dir, options.Progress)
	if err != nil {
		return server.explain(ctx, err)
	}
	defer cache.unlock()
	return server.explain(ctx, fetchWithRetries(ctx, server, cache, options.PullHeads))
}

func fetchWithRetries(ctx context.Context, server *remote, cache *mirror, pullHeads bool) error {
	for attempt := 1; ; attempt++ {
		err := fetchOnce(ctx, server, cache, pullHeads)
		if errors.Is(err, transport.ErrAuthenticationRequired) && !server.isThrottled(err) && server.dropToken() {
			continue // an expired token is refused even for a public repository
		}
		if err == nil || attempt >= fetchAttempts || !server.mayRecover(err) {
			return err
		}
		pause, isNamed := server.retryAfter()
		if isNamed {
			fmt.Fprintf(cache.progress, "waiting %v, as the server asks\n", pause)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(max(pause, time.Duration(attempt)*retryPause)):
		}
	}
}

// fetchOnce uses go-git's transport and pack writer, but not its Remote. That writes refs one file at
// a time, takes a cut answer for "up to date", and accepts a shallow server's history as whole.
func fetchOnce(ctx context.Context, server *remote, cache *mirror, pullHeads bool) error {
	session, err := server.connect()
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
	if err := cache.prepare(); err != nil {
		return err
	}
	refs := wantedRefs(advertised, pullHeads)
	request := packp.NewUploadPackRequestFromCapabilities(advertised.Capabilities)
	if request.Wants, request.Haves, err = negotiate(cache.dir, refs); err != nil {
		return err
	}
	if len(request.Wants) > 0 {
		if err := download(ctx, session, request, cache); err != nil {
			return err
		}
	}
	return cache.setRefs(refs, defaultBranch(advertised, refs))
}

// wantedRefs leaves out a server's other refs, such as the trial merges in refs/pull/N/merge.
func wantedRefs(advertised *packp.AdvRefs, pullHeads bool) map[string]plumbing.Hash {
	refs := maps.Clone(advertised.References)
	maps.DeleteFunc(refs, func(name string, _ plumbing.Hash) bool {
		ref := plumbing.ReferenceName(name)
		wanted := ref.IsBranch() || ref.IsTag() || pullHeads && pullNumber(name) != 0
		return !wanted || strings.ContainsAny(name, " \r\n")
	})
	return refs
}

func defaultBranch(advertised *packp.AdvRefs, refs map[string]plumbing.Hash) string {
	for _, link := range advertised.Capabilities.Get(capability.SymRef) {
		if branch, isHead := strings.CutPrefix(link, "HEAD:"); isHead {
			return branch
		}
	}
	// Some servers only say which commit HEAD is.
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		if advertised.Head != nil && refs[name] == *advertised.Head && strings.HasPrefix(name, heads) {
			return name
		}
	}
	return plumbing.Main.String()
}

// negotiate returns the server's tips that the cache lacks, and commits that need not be sent again.
func negotiate(dir string, refs map[string]plumbing.Hash) (wants, haves []plumbing.Hash, err error) {
	repo, err := Open(dir)
	if err != nil {
		return nil, nil, err
	}
	defer repo.Close()
	reader, have, want := NewReader(repo), map[plumbing.Hash]bool{}, map[plumbing.Hash]bool{}
	for _, tip := range refs {
		if reader.Has(OID(tip)) {
			have[tip] = true
		} else {
			want[tip] = true
		}
	}
	if len(want) == 0 {
		return nil, nil, nil
	}
	// After a force-push the server may no longer know an old tip, but still knows its ancestors.
	old, _, _ := repo.Refs() // without them, the download is only larger
	for _, ref := range old {
		for id, n := ref.Commit, 0; n < havesPerRef && !have[plumbing.Hash(id)]; n++ {
			have[plumbing.Hash(id)] = true
			if commit, err := reader.Commit(id); err == nil && len(commit.Parents) > 0 {
				id = commit.Parents[0]
			}
		}
	}
	return slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(have)), nil
}

func download(
	ctx context.Context, session transport.UploadPackSession, request *packp.UploadPackRequest, cache *mirror,
) error {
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
	return cache.addPack(io.TeeReader(pack, &meter{progress: cache.progress}))
}

// meter reports each further megabyte that is written to it.
type meter struct {
	progress io.Writer
	bytes    int64
}

func (m *meter) Write(p []byte) (int, error) {
	const megabyte = 1_000_000
	before := m.bytes / megabyte
	if m.bytes += int64(len(p)); m.bytes/megabyte > before {
		fmt.Fprintf(m.progress, "%d MB received\n", m.bytes/megabyte)
	}
	return len(p), nil
}
