package fetch

import (
	"cmp"
	"context"
	"errors"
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

// remote is a server as one fetch sees it. It adds credentials to each request as it leaves, so
// that go-git never holds them and a redirect cannot carry them along.
type remote struct {
	address   *url.URL // without credentials
	login     *url.Userinfo
	token     string
	tokenHost string
	stall     time.Duration
	transport *http.Transport

	onTokenRefused          func()
	sentToken, tokenRefused bool
	stalled                 bool
	answer                  *http.Response // the last one
}

func newRemote(address string, options Options) (*remote, error) {
	if !IsValid(address) {
		return nil, errors.New("it is not a valid https:// address; give one, or the path of a clone")
	}
	parsed, _ := url.Parse(strings.TrimRight(address, "/")) // it is valid
	dialer := net.Dialer{Timeout: dialTimeout}
	r := &remote{
		address: parsed, login: parsed.User, onTokenRefused: options.TokenRefused,
		token: options.Token, tokenHost: options.TokenHost, stall: cmp.Or(options.Stall, defaultStall),
		transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, OnProxyConnectResponse: checkTunnel, DialContext: dialer.DialContext,
		},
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

// proxyRefusal is the status with which a proxy declined to open a tunnel.
type proxyRefusal int

func (status proxyRefusal) Error() string {
	return fmt.Sprintf("the proxy answers %d %s", int(status), http.StatusText(int(status)))
}

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
	if answer.StatusCode != http.StatusOK {
		return proxyRefusal(answer.StatusCode)
	}
	return nil
}

// dropRefusedToken reports whether the token was refused, and goes on without it. GitHub refuses an expired one with
// 401, and a kind that the organisation forbids with 403, even for a public repository.
func (r *remote) dropRefusedToken(err error) bool {
	isRefusal := r.status() == http.StatusUnauthorized || r.status() == http.StatusForbidden
	if !r.sentToken || !isRefusal || r.isThrottled(err) {
		return false
	}
	r.token, r.sentToken, r.tokenRefused = "", false, true
	if r.onTokenRefused != nil {
		r.onTokenRefused()
	}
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
