package fetch_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"rocaudit/ingest/source/fetch"
)

const limiting = "GitHub is temporarily limiting some unauthenticated downloads"

// throttle lists the refs for anybody, and refuses the download.
func (o *origin) throttle(refuse http.HandlerFunc) {
	o.answerWith(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			refuse(w, r)
		} else {
			o.backend.ServeHTTP(w, r)
		}
	})
}

func refusal(status int, header, value string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set(header, value)
		w.WriteHeader(status)
	}
}

// packets answers in git's protocol.
func packets(lines ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/x-git-upload-pack-result")
		for _, line := range lines {
			fmt.Fprintf(w, "%04x%s", len("0000"+line), line)
		}
	}
}

func TestThrottlingIsNamedAndPointsToTheToken(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	for story, c := range map[string]struct {
		refuse  http.HandlerFunc
		backOff bool
	}{
		"a 401 with GitHub's header":    {refuse: refusal(401, "X-GitHub-Edge-Message", "Limited")},
		"a 429":                         {refuse: refusal(429, "Server", "x")},
		"an error in place of the pack": {refuse: packets("ERR " + limiting)},
		"an error beside the pack":      {refuse: packets("NAK\n", "\x03"+limiting)},
		"a long pause":                  {refuse: refusal(403, "Retry-After", "600"), backOff: true},
		"a pause until a date":          {refuse: refusal(429, "Retry-After", inAnHour), backOff: true},
	} {
		t.Run(story, func(t *testing.T) {
			o := newOrigin(t)
			o.throttle(c.refuse)
			err := o.fetch(fetch.Options{TokenHost: o.host()})
			wantFetchError(t, err, "is throttling anonymous downloads", "set GITHUB_TOKEN")
			if errors.Is(err, fetch.ErrBackOff) != c.backOff || o.requests.Load() != 2 {
				t.Errorf("after %d requests: %v", o.requests.Load(), err)
			}
		})
	}
}

func TestThrottlingIsNotBlamedOnTheToken(t *testing.T) {
	o := newOrigin(t)
	o.throttle(refusal(401, "X-GitHub-Edge-Message", "Limited"))
	err := o.fetch(fetch.Options{Token: secret, TokenHost: o.host()})
	wantFetchError(t, err, "is throttling downloads; sync again later")
}

func TestAShortRetryAfterIsWaitedFor(t *testing.T) {
	o := newOrigin(t)
	o.throttle(func(w http.ResponseWriter, r *http.Request) {
		o.recover()
		refusal(429, "Retry-After", "1")(w, r)
	})
	var progress strings.Builder
	start := time.Now()
	if err := o.fetch(fetch.Options{Progress: func(detail string) { progress.WriteString(detail) }}); err != nil {
		t.Fatal(err)
	}
	if waited := time.Since(start); waited < time.Second || !strings.Contains(progress.String(), "waiting 1s") {
		t.Errorf("waited %v, and said %q", waited, &progress)
	}
}
