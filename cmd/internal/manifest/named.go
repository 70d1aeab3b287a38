package manifest

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"rocaudit/ingest"
	"rocaudit/ingest/source/git"
)

// onGitHub is owner/name, or the address of any of that repository's pages.
var onGitHub = regexp.MustCompile(
	`^(?:([\w-]+/[\w.-]+)/?|(?i:(?:https?://)?(?:www\.)?github\.com/)([\w-]+/[\w.-]+)(?:[/?#].*)?)$`)

// Named returns the repository that somebody means by a folder, by owner/name on GitHub, or by an address.
func Named(text string) (ingest.Repo, error) {
	if _, err := os.Stat(text); err == nil {
		return inFolder(text)
	}
	if found := onGitHub.FindStringSubmatch(text); found != nil {
		text = "https://github.com/" + found[1] + found[2]
	}
	if (ingest.Repo{URL: text}).IsLocal() { // not quoted, as it may be a mistyped address with a password
		return ingest.Repo{}, errors.New("that is no folder, no address and no OWNER/NAME such as ROCm/aiter")
	}
	address, err := forHTTPS(text)
	return ingest.Repo{Name: path.Base(address), URL: address}, err
}

func inFolder(folder string) (ingest.Repo, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return ingest.Repo{}, err
	}
	repo, err := git.Open(folder)
	if err != nil {
		return ingest.Repo{}, err
	}
	repo.Close()
	name := filepath.Base(filepath.Clean(strings.TrimSuffix(folder, ".git"))) // of kiln.git and of kiln/.git
	return ingest.Repo{Name: name, URL: folder}, nil
}
