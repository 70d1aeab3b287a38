// Package manifest turns a list of ROCm's repositories into a configuration. It reads the manifest of the repo tool
// (ROCm's default.xml) and git's .gitmodules (TheRock's).
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest"
	"rocaudit/ingest/source/fetch"
)

var errNeither = errors.New(
	"it is neither a repo manifest, such as ROCm's default.xml, nor a .gitmodules, such as TheRock's")

var submoduleSection = regexp.MustCompile(`(?im)^\s*\[\s*submodule\b`)

// Read returns the repositories that a manifest lists, in its order.
func Read(text []byte) ([]ingest.Repo, error) {
	var addresses []string
	var err error
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")):
		addresses, err = readRepoManifest(text)
	case submoduleSection.Match(text):
		addresses, err = readGitmodules(text)
	default:
		err = errNeither
	}
	if err != nil {
		return nil, err
	}
	var repos []ingest.Repo
	for _, address := range addresses {
		if repos, err = add(repos, address); err != nil {
			return nil, err
		}
	}
	if len(repos) == 0 {
		return nil, errors.New("it lists no repository")
	}
	return repos, nil
}

// add names a repository for the end of its address, and for its owner too where that name is taken.
// A manifest may check one repository out twice, and then it is listed once.
func add(repos []ingest.Repo, address string) ([]ingest.Repo, error) {
	address, err := forHTTPS(address)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(repos, func(r ingest.Repo) bool { return strings.EqualFold(r.URL, address) }) {
		return repos, nil
	}
	name := path.Base(address)
	if find(repos, name) != nil {
		name = path.Base(path.Dir(address)) + "-" + name
	}
	return append(repos, ingest.Repo{Name: name, URL: address}), nil
}

func find(repos []ingest.Repo, name string) *ingest.Repo {
	for i := range repos {
		if strings.EqualFold(repos[i].Name, name) {
			return &repos[i]
		}
	}
	return nil
}

// scpAddress is git's short form of an SSH address: git@github.com:ROCm/clr.
var scpAddress = regexp.MustCompile(`^[^/@:]+@([^/:]+):`)

// forHTTPS returns an address that rocaudit can fetch, without credentials and ".git".
func forHTTPS(address string) (string, error) {
	parsed, err := url.Parse(scpAddress.ReplaceAllString(address, "ssh://$1/"))
	if err != nil {
		return "", fmt.Errorf("the address %q cannot be read", fetch.Redact(address))
	}
	parsed.User, parsed.Path = nil, strings.TrimSuffix(path.Clean(parsed.Path), ".git")
	switch {
	case parsed.Host == "" && path.IsAbs(parsed.Path):
		return parsed.Path, nil
	case parsed.Host == "":
		return "", fmt.Errorf("the address %q is relative to where the file was cloned from; write it in full",
			fetch.Redact(address))
	case parsed.Scheme == "ssh" || parsed.Scheme == "git":
		parsed.Scheme, parsed.Host = "https", parsed.Hostname()
	}
	return parsed.String(), nil
}
