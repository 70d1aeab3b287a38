package github

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

const (
	publicAPI = "https://api.github.com"
	// defaultMaxRequests leaves most of a token's 5,000 an hour to its other uses.
	defaultMaxRequests = 1000
)

// Settings say where GitHub is, and how much one sync may ask of it.
type Settings struct {
	API         string `toml:"api"` // empty for github.com
	MaxRequests int    `toml:"max_requests"`
}

// Validate reports a setting that cannot be meant. It does not quote the address, which may hold a secret.
func (s Settings) Validate() error {
	if s.MaxRequests < 0 {
		return fmt.Errorf("github.max_requests is %d; give a positive number, or use --no-github", s.MaxRequests)
	}
	_, err := s.base()
	return err
}

func (s Settings) base() (*url.URL, error) {
	base, err := url.Parse(strings.TrimRight(cmp.Or(s.API, publicAPI), "/") + "/")
	switch {
	case err != nil, base.Scheme != "https" && base.Scheme != "http", base.Host == "", base.RawQuery != "":
		return nil, errors.New(`github.api is no web address; write it as "https://github.example.com/api/v3"`)
	case base.User != nil:
		return nil, errors.New("github.api holds credentials; take them out, and set GITHUB_TOKEN")
	}
	return base, nil
}

// Host returns the host of the git repositories that belong to the API, with its port if it has one.
func (s Settings) Host() string {
	base, err := s.base()
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(base.Host), "api.")
}

var repoPath = regexp.MustCompile(`^[\w-][\w.-]*/\.?[\w-][\w.-]*$`)

// IsPath reports whether text has the form "owner/name".
func IsPath(text string) bool { return repoPath.MatchString(text) }

// Path returns "owner/name" for the address of a repository that the API knows, or else "".
// An API on loopback is a stand-in, so it answers for any host.
func (s Settings) Path(address string) string {
	base, err := s.base()
	if err != nil {
		return ""
	}
	repo, err := url.Parse(address)
	if err != nil || repo.Host == "" {
		return ""
	}
	path := strings.TrimSuffix(strings.Trim(repo.Path, "/"), ".git")
	host := strings.TrimPrefix(strings.ToLower(repo.Host), "www.")
	if host != s.Host() && !isLoopback(base) || !IsPath(path) {
		return ""
	}
	return path
}

func isLoopback(u *url.URL) bool {
	ip, err := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || err == nil && ip.IsLoopback()
}
