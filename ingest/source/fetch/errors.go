package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"
)

// ErrOffline reports that a remote's host cannot be reached at all.
var ErrOffline = errors.New("cannot reach the host")

var (
	errShallowServer = errors.New("the server has a shallow clone")
	errForeignFolder = errors.New("holds files that rocaudit did not put there")
)

const checkURL = "check the url in the configuration"

// explain names the cause of a failed fetch and the next step. It repeats no page that the server
// sent, which could hold anything, the credentials included.
func (r *remote) explain(ctx context.Context, err error) error {
	if request, isRequest := errors.AsType[*url.Error](err); isRequest {
		err = request.Err
	}
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	refusal, isRefusal := errors.AsType[proxyRefusal](err)
	host := r.address.Scheme + "://" + r.address.Host // a fault of the host reads the same for all its repositories
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return fmt.Errorf("the disk is too small for the cache (%w); free some space, choose another with --cache, "+
			"or read clones that you have with --from", err)
	case isLocal(err):
		return fmt.Errorf("cache: %w; check its permissions, or choose another with --cache", err)
	case refusal == http.StatusProxyAuthRequired, r.status() == http.StatusProxyAuthRequired:
		return fmt.Errorf("%s: the proxy asks for credentials (407); put them in %s_PROXY, before the proxy's host",
			host, strings.ToUpper(r.address.Scheme))
	case isRefusal:
		return fmt.Errorf("%s: %w; check HTTPS_PROXY and NO_PROXY", host, refusal)
	case errors.Is(err, errForeignFolder):
		return fmt.Errorf("cache: %w; move it, or choose another cache with --cache", err)
	case r.stalled:
		return fmt.Errorf("%s sent nothing for %v; sync again later", r.address, r.stall)
	case isUnreachable(err):
		return fmt.Errorf("%w %s (%s)", ErrOffline, host, innermost(err))
	case isCertificate:
		return fmt.Errorf("%s: %w; if you trust its issuer, name that certificate in SSL_CERT_FILE", r.address, err)
	case errors.Is(err, errShallowServer):
		return fmt.Errorf(`%s is a shallow clone; run "git fetch --unshallow" there, or name its own origin`, r.address)
	case r.isThrottled(err):
		return r.explainThrottling()
	case r.status() >= http.StatusBadRequest:
		return fmt.Errorf("%s: HTTP %d %s; %s", r.address, r.status(), http.StatusText(r.status()), r.cure())
	case r.status() >= http.StatusMultipleChoices:
		return fmt.Errorf("%s: cannot follow its redirect (%s); %s", r.address, r.quote(err), checkURL)
	case r.isNotGit():
		return fmt.Errorf("%s does not answer as a git server; %s, and any proxy", r.address, checkURL)
	}
	return fmt.Errorf("%s: the transfer broke off (%s); sync again", r.address, r.quote(err))
}

func (r *remote) cure() string {
	switch status := r.status(); {
	case status == http.StatusNotFound:
		return checkURL + ", and that you may read that repository"
	case status != http.StatusUnauthorized && status != http.StatusForbidden:
		return "sync again later"
	case r.login != nil:
		return "it refused the credentials in the url, so check them"
	case r.tokenRefused || r.sentToken:
		return "it refused the token, so check the url, and that GITHUB_TOKEN is a fine-grained token that may read it"
	case strings.EqualFold(r.address.Host, r.tokenHost):
		return "it is private or does not exist, so check the url or set GITHUB_TOKEN"
	}
	return "it asks for credentials, so put them in the url or give the path of a clone"
}

// mayRecover reports whether another attempt could end differently.
func (r *remote) mayRecover(err error) bool {
	_, isRefusal := errors.AsType[proxyRefusal](err)
	switch pause, namesPause := r.retryAfter(); {
	case r.stalled, isLocal(err), isUnreachable(err), errors.Is(err, errShallowServer), r.isNotGit():
		return false
	case isRefusal, pause > longestWait:
		return false
	case r.isThrottled(err):
		return namesPause // to ask again unbidden would prolong it
	}
	return r.status() < http.StatusMultipleChoices || r.status() >= http.StatusInternalServerError
}

// status is 0 if the last request had no answer.
func (r *remote) status() int {
	if r.answer == nil {
		return 0
	}
	return r.answer.StatusCode
}

func (r *remote) isNotGit() bool {
	return r.status() == http.StatusOK && !strings.HasPrefix(r.answer.Header.Get("Content-Type"), "application/x-git-")
}

// quote makes an error that may hold the server's words safe to print.
func (r *remote) quote(err error) string {
	text := strings.Trim(err.Error(), " \n\x00")
	password, _ := r.login.Password()
	for _, secret := range []string{r.token, password, r.login.Username()} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return fmt.Sprintf("%.200q", text)
}

func isLocal(err error) bool {
	_, isPath := errors.AsType[*fs.PathError](err)
	_, isRename := errors.AsType[*os.LinkError](err)
	return isPath || isRename
}

func isUnreachable(err error) bool {
	failure, isNetwork := errors.AsType[*net.OpError](err)
	return isNetwork && (failure.Op == "dial" || failure.Op == "proxyconnect")
}

// innermost keeps "connection refused" of a dial error's long chain.
func innermost(err error) string {
	text := err.Error()
	return strings.TrimSpace(text[strings.LastIndexByte(text, ':')+1:])
}
