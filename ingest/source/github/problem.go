package github

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"
)

const (
	// leastWait is what GitHub asks for after a secondary limit that names no time.
	leastWait = time.Minute
	// mostSeconds is an hour, so that no answer can turn GitHub off for good.
	mostSeconds = 3600
)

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

func pauseOf(response *http.Response) limit {
	pause := limit{wait: leastWait}
	pause.from, _ = http.ParseTime(response.Header.Get("Date")) // stays zero without one
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		pause.wait = time.Duration(min(max(seconds, 1), mostSeconds)) * time.Second
	}
	return pause
}

// stopsAll reports whether any other request would fail too, or would go against GitHub's wish.
func stopsAll(err error) bool {
	_, isLimited := limitOf(err)
	answer, isAnswer := errors.AsType[*gh.ErrorResponse](err)
	network, isNetwork := errors.AsType[*net.OpError](err)
	return isLimited || errors.Is(err, errSpent) || status(err) == http.StatusUnauthorized ||
		isAnswer && answer.Response.Header.Get("Retry-After") != "" ||
		isNetwork && (network.Op == "dial" || network.Op == "proxyconnect")
}

// TokenAdvice says which kind of token works.
const TokenAdvice = `set GITHUB_TOKEN to a fine-grained token that has not expired, or to that of "gh auth token", ` +
	"since ROCm forbids classic ones"

// refusesToken is true of the 401 for an expired token, and of the 403 for a kind that an organisation forbids.
func refusesToken(err error) bool {
	_, isLimited := limitOf(err)
	return !isLimited && (status(err) == http.StatusUnauthorized || status(err) == http.StatusForbidden)
}

// isRefusal reports whether GitHub will not show the repository that a request named.
func isRefusal(err error) bool {
	refusals := []int{http.StatusForbidden, http.StatusNotFound, http.StatusGone, http.StatusUnavailableForLegalReasons}
	return !stopsAll(err) && slices.Contains(refusals, status(err))
}

// warning words all that went wrong as one message. It never quotes the server, which could echo the token.
func (s *session) warning(stop error) string {
	var parts []string
	if s.client.refusal != 0 {
		parts = append(parts, fmt.Sprintf("the token was refused (%d), so it was asked without; %s",
			s.client.refusal, TokenAdvice))
	}
	if len(s.refused) > 0 {
		advice := "check the address, or set GITHUB_TOKEN for a private repository"
		if s.Token != "" {
			advice = "check the address, and that the token may read it"
		}
		parts = append(parts, fmt.Sprintf("cannot read %s; %s", strings.Join(s.refused, ", "), advice))
	}
	if stop != nil {
		parts = append(parts, s.explain(stop))
	} else if s.failure != nil {
		parts = append(parts, s.explainFailure(s.failure)+
			"; what failed is left for the next sync, and the rest was read")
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
			return text + resumes + ". A fine-grained GITHUB_TOKEN gives 5,000 requests an hour instead of 60"
		}
		return text + resumes
	case errors.Is(stop, errSpent):
		return fmt.Sprintf("stopped at github.max_requests (%d)", s.client.most) + resumes
	case status(stop) == http.StatusUnauthorized:
		return "the server wants a token; set GITHUB_TOKEN, or use --no-github"
	}
	return s.explainFailure(stop) + resumes
}

func (s *session) explainFailure(stop error) string {
	host := s.client.api.BaseURL.Host
	_, badSyntax := errors.AsType[*json.SyntaxError](stop)
	_, badShape := errors.AsType[*json.UnmarshalTypeError](stop)
	if code := status(stop); code != 0 {
		return fmt.Sprintf("the server answered %d %s", code, http.StatusText(code))
	}
	if badSyntax || badShape {
		return host + " does not answer as GitHub's API does (check github.api)"
	}
	if failed, ok := errors.AsType[*url.Error](stop); ok {
		if failed.Timeout() {
			return host + " did not answer in time"
		}
		stop = failed.Err
	}
	cause := stop.Error()
	if s.Token != "" {
		cause = strings.ReplaceAll(cause, s.Token, "***")
	}
	return fmt.Sprintf("no answer from %s: %s", host, cause)
}
