package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// ErrBackOff reports that a host asked to be left alone for longer than a sync waits.
var ErrBackOff = errors.New("it asks for a pause")

// longestWait is the longest Retry-After that a fetch sits out. It is paid again for each attempt and repository.
const longestWait = 30 * time.Second

// isThrottled reports whether the server refused the download for now, whatever repository it is of. GitHub does so
// with an error in git's protocol, or with a 401 that only a header tells from that of a private repository.
func (r *remote) isThrottled(err error) bool {
	if err == nil || r.answer == nil {
		return false
	}
	_, namesPause := r.retryAfter()
	return r.status() == http.StatusTooManyRequests ||
		r.status() == http.StatusForbidden && namesPause ||
		r.status() >= http.StatusBadRequest && r.answer.Header.Get("X-Github-Edge-Message") != "" ||
		strings.Contains(err.Error(), "temporarily limiting")
}

// retryAfter returns the pause that the last answer asked for, in seconds or as a date by the server's clock.
func (r *remote) retryAfter() (pause time.Duration, isNamed bool) {
	if r.answer == nil {
		return 0, false
	}
	value := r.answer.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	until, untilErr := http.ParseTime(value)
	now, nowErr := http.ParseTime(r.answer.Header.Get("Date"))
	if untilErr != nil || nowErr != nil {
		return 0, false
	}
	return max(until.Sub(now), 0), true
}

func (r *remote) explainThrottling() error {
	isTokenHost := strings.EqualFold(r.address.Host, r.tokenHost)
	what, cure := "anonymous downloads", "put credentials in the url, or sync again later"
	switch {
	case r.sentToken || r.login != nil:
		what, cure = "downloads", "sync again later"
	case r.tokenRefused:
		cure = "it refused the token, so set GITHUB_TOKEN to a fine-grained one, or sync again later"
	case isTokenHost:
		cure = "set GITHUB_TOKEN, or sync again later"
	}
	if pause, _ := r.retryAfter(); pause > longestWait {
		return fmt.Errorf("%s is throttling %s, and %w of %v; %s", r.address.Host, what, ErrBackOff, pause, cure)
	}
	return fmt.Errorf("%s is throttling %s; %s", r.address.Host, what, cure)
}
