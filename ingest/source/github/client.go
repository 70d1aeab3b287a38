package github

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"
)

const (
	// defaultPatience is a little more than the ten seconds after which GitHub gives a request up itself.
	defaultPatience = 15 * time.Second
	retryPause      = 300 * time.Millisecond
)

// client sends requests one at a time, as GitHub asks.
type client struct {
	api      *gh.Client
	token    *scopedToken
	refusal  int // the status with which the token was refused, or 0
	requests int
	most     int
}

func newClient(options Options) (*client, error) {
	base, err := options.base()
	if err != nil {
		return nil, err
	}
	c := &client{most: cmp.Or(options.MaxRequests, defaultMaxRequests)}
	c.token = &scopedToken{token: options.Token, home: base}
	c.api = gh.NewClient(&http.Client{
		Transport: c.token,
		Timeout:   cmp.Or(options.Patience, defaultPatience),
	})
	c.api.BaseURL, c.api.UserAgent = base, "rocaudit"
	return c, nil
}

// scopedToken stands in for WithAuthToken, which sends the token on to any host that a redirect names.
type scopedToken struct {
	token string
	home  *url.URL
}

func (s *scopedToken) RoundTrip(request *http.Request) (*http.Response, error) {
	if s.token != "" && request.URL.Scheme == s.home.Scheme && strings.EqualFold(request.URL.Host, s.home.Host) {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	return http.DefaultTransport.RoundTrip(request)
}

var errSpent = errors.New("max_requests reached")

// send makes a request, and makes it once more if a gateway failed. A token that is refused is left out from then on,
// since a public repository can be read without.
func (c *client) send(ctx context.Context, request func() (*gh.Response, error)) (*gh.Response, error) {
	if c.requests >= c.most {
		return nil, errSpent
	}
	c.requests++
	response, err := request()
	if c.token.token != "" && refusesToken(err) {
		c.token.token, c.refusal = "", status(err)
		c.requests++
		response, err = request()
	}
	if status(err) < http.StatusInternalServerError || response.Header.Get("Retry-After") != "" {
		return response, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(retryPause):
	}
	c.requests++
	return request()
}

// status returns the status of an answer that go-github has no type of error for, or 0.
func status(err error) int {
	if answer, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return answer.Response.StatusCode
	}
	return 0
}

// loginOf returns "" for a deleted user, whom GitHub gives as null or as a stand-in.
func loginOf(user *gh.User) string {
	switch login := user.GetLogin(); login {
	case "ghost", "invalid-email-address", "web-flow":
		return ""
	default:
		return login
	}
}
