package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"
)

// leastWait is what GitHub asks for after a secondary limit that names no time.
const leastWait = time.Minute

// limit is a refusal to answer for now. A primary one ends with its hour, a secondary one after a pause.
type limit struct {
	reset time.Time
	wait  time.Duration
	from  time.Time
}

// limitOf goes by the answer, since go-github knows no 429, and only some secondary limits.
func limitOf(err error) (limit, bool) {
	if primary, ok := errors.AsType[*gh.RateLimitError](err); ok {
		return limit{reset: primary.Rate.Reset.Time}, true
	}
	if secondary, ok := errors.AsType[*gh.AbuseRateLimitError](err); ok {
		return pauseOf(secondary.Response), true
	}
	answer, ok := errors.AsType[*gh.ErrorResponse](err)
	if !ok {
		return limit{}, false
	}
	header, code := answer.Response.Header, answer.Response.StatusCode
	namesPause := header.Get("Retry-After") != ""
	switch {
	case code == http.StatusTooManyRequests && !namesPause && header.Get("X-RateLimit-Remaining") == "0":
		reset, _ := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
		return limit{reset: time.Unix(reset, 0)}, true
	case code == http.StatusTooManyRequests,
		code == http.StatusForbidden && (namesPause || strings.Contains(answer.Message, "rate limit")):
		return pauseOf(answer.Response), true
	}
	return limit{}, false
}

// pauseOf gives at most an hour, so that no answer can turn GitHub off for good.
func pauseOf(response *http.Response) limit {
	pause := limit{wait: leastWait}
	pause.from, _ = http.ParseTime(response.Header.Get("Date")) // stays zero without one
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		pause.wait = time.Duration(min(max(seconds, 1), 3600)) * time.Second
	}
	return pause
}

// concernsOnlyIt reports whether a request failed for what it named, so that others may still succeed.
func concernsOnlyIt(err error) bool {
	_, limited := limitOf(err)
	code := status(err)
	return !limited && code > http.StatusUnauthorized && code < http.StatusInternalServerError
}

// warning words all that went wrong as one message. It never quotes the server, which could echo the token.
func (s *session) warning(stop error) string {
	var parts []string
	if len(s.refused) > 0 {
		advice := "check the address, or set GITHUB_TOKEN for a private repository"
		if s.Token != "" {
			advice = "check the address, and that the token may read it"
		}
		parts = append(parts, fmt.Sprintf("cannot read %s; %s", strings.Join(s.refused, ", "), advice))
	}
	if stop != nil {
		parts = append(parts, s.explain(stop))
	}
	if len(parts) == 0 {
		return ""
	}
	return "GitHub: " + strings.Join(parts, ". Also: ")
}

func (s *session) explain(stop error) string {
	const resumes = "; pull requests and logins are incomplete, and the next sync goes on from here"
	limit, limited := limitOf(stop)
	switch {
	case limited && limit.wait > 0:
		return fmt.Sprintf("secondary rate limit, for %.0f s", limit.wait.Seconds()) + resumes
	case limited:
		text := "rate limit reached"
		if limit.reset.Unix() > 0 {
			text += limit.reset.UTC().Format(", until 15:04 UTC")
		}
		if s.Token == "" {
			return text + resumes + ". Set GITHUB_TOKEN for 5,000 requests an hour instead of 60"
		}
		return text + resumes
	case errors.Is(stop, errSpent):
		return fmt.Sprintf("stopped at github.max_requests (%d)", s.client.most) + resumes
	case status(stop) == http.StatusUnauthorized && s.Token == "":
		return "the server wants a token; set GITHUB_TOKEN, or use --no-github"
	case status(stop) == http.StatusUnauthorized:
		return "the token was refused (401); renew or unset GITHUB_TOKEN and GH_TOKEN"
	case status(stop) != 0:
		return fmt.Sprintf("the server answered %d %s", status(stop), http.StatusText(status(stop))) + resumes
	}
	return s.explainFailure(stop) + resumes
}

func (s *session) explainFailure(stop error) string {
	host := s.client.api.BaseURL.Host
	_, badSyntax := errors.AsType[*json.SyntaxError](stop)
	_, badShape := errors.AsType[*json.UnmarshalTypeError](stop)
	if badSyntax || badShape {
		return host + " does not answer as GitHub's API does (check github.api)"
	}
	if failed, ok := errors.AsType[*url.Error](stop); ok {
		if failed.Timeout() {
			return host + " did not answer in time"
		}
		stop = failed.Err
	}
	return fmt.Sprintf("no answer from %s: %s", host, strings.ReplaceAll(stop.Error(), cmp.Or(s.Token, "\x00"), "***"))
}
