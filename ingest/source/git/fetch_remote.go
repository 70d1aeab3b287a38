package git

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
)

const (
	// dialTimeout allows for three lost packets, and is all that a sync with no network costs.
	dialTimeout = 8 * time.Second
	// defaultStall gives a server time to pack a large repository before it sends the first byte.
	defaultStall = time.Minute
)

// Redact returns an address without its credentials. It works on text, since a password with an
// unescaped "/" or "#" is just what keeps an address from parsing.
func Redact(address string) string {
	start := 0
	if scheme, _, found := strings.Cut(address, "://"); found {
		start = len(scheme + "://")
	}
	rest := address[start:]
	authority, _, _ := strings.Cut(rest, "/")
	user, _, hasUser := strings.Cut(authority, "@")
	at := strings.LastIndexByte(rest, '@')
	// With no scheme, "git@host:path" and "./a@b" hold no secret.
	if at < 0 || !strings.Contains(user, ":") && (start == 0 || !hasUser) {
		return address
	}
	return address[:start] + rest[at+1:]
}

// remote is a server as one fetch sees it. It adds credentials to each request as it leaves, so
// that go-git never holds them and a redirect cannot carry them along.
type remote struct {
	shown     string   // the address, fit to print
	address   *url.URL // without credentials
	login     *url.Userinfo
	token     string
	tokenHost string
	stall     time.Duration
	transport *http.Transport

	sentToken, tokenRefused bool
	stalled                 bool
	answer                  *http.Response // the last one
}

func newRemote(address string, options FetchOptions) (*remote, error) {
	parsed, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return nil, fmt.Errorf("cannot fetch %s: it is not a valid https:// address; give one, or the path of a clone",
			Redact(address))
	}
	dialer := net.Dialer{Timeout: dialTimeout}
	r := &remote{
		shown: Redact(address), address: parsed, login: parsed.User,
		token: options.Token, tokenHost: options.TokenHost, stall: cmp.Or(options.Stall, defaultStall),
		transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: dialer.DialContext},
	}
	parsed.User = nil
	return r, nil
}

func (r *remote) connect() (transport.UploadPackSession, error) {
	r.answer = nil
	endpoint, err := transport.NewEndpoint(r.address.String())
	if err != nil {
		return nil, err
	}
	return githttp.NewClient(&http.Client{Transport: r}).NewUploadPackSession(endpoint, nil)
}

func (r *remote) close() { r.transport.CloseIdleConnections() }

// dropToken goes on without the token, and reports whether that makes a difference.
func (r *remote) dropToken() bool {
	if !r.sentToken {
		return false
	}
	r.token, r.sentToken, r.tokenRefused = "", false, true
	return true
}

func (r *remote) authorize(request *http.Request) {
	to := request.URL
	isSecure := to.Scheme == "https" || net.ParseIP(to.Hostname()).IsLoopback()
	switch {
	case r.login != nil && strings.EqualFold(to.Host, r.address.Host): // go-git follows no redirect from https to http
		password, _ := r.login.Password()
		request.SetBasicAuth(r.login.Username(), password)
	case r.token != "" && strings.EqualFold(to.Host, r.tokenHost) && isSecure:
		request.SetBasicAuth("x-access-token", r.token)
		r.sentToken = true
	}
}

// RoundTrip sends one request, and gives it up when the server is silent for too long.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	request = request.Clone(ctx)
	r.authorize(request)
	body := &watchedBody{remote: r, cancel: cancel}
	stop := body.watch()
	response, err := r.transport.RoundTrip(request)
	stop()
	if r.answer = response; err != nil {
		cancel()
		return nil, err
	}
	body.ReadCloser, response.Body = response.Body, body
	return response, nil
}

// watchedBody counts only the time spent waiting for the server, not that spent on what it sent.
type watchedBody struct {
	io.ReadCloser
	remote *remote
	cancel context.CancelFunc
}

func (b *watchedBody) watch() (stop func()) {
	timer := time.AfterFunc(b.remote.stall, b.cancel)
	return func() {
		if !timer.Stop() {
			b.remote.stalled = true
		}
	}
}

func (b *watchedBody) Read(p []byte) (int, error) {
	defer b.watch()()
	return b.ReadCloser.Read(p)
}

func (b *watchedBody) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
