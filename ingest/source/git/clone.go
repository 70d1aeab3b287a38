package git

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// readSettings returns none for a repository that has no config file.
func readSettings(dir string) (*config.Config, error) {
	text, err := os.ReadFile(filepath.Join(dir, "config"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	settings := config.New()
	// git accepts more than go-git does. What was read before a failure still counts.
	_ = config.NewDecoder(bytes.NewReader(text)).Decode(settings)
	return settings, nil
}

// checkFormat refuses a kind of clone that cannot be read, and names the commands that cure it.
func (r *Repo) checkFormat(path string) error {
	differs := func(extension, usual string) bool {
		value := r.settings.Section("extensions").Option(extension)
		return value != "" && !strings.EqualFold(value, usual)
	}
	shallow, _ := os.ReadFile(filepath.Join(r.dir, "shallow"))
	switch {
	case differs("objectFormat", "sha1"):
		return fmt.Errorf("%s: its extensions.objectFormat is not sha1, and only that can be read", path)
	case differs("refStorage", "files"):
		return fmt.Errorf(`%s: its refs are in a reftable, which cannot be read; `+
			`run "git refs migrate --ref-format=files" there`, path)
	case len(shallow) > 0:
		return fmt.Errorf("shallow clone at %s; run %s there", path, r.widening("--unshallow --tags"))
	}
	return nil
}

// server returns the settings of the remote that a clone was made from.
func (r *Repo) server() *config.Subsection {
	remotes := r.settings.Section("remote").Subsections
	if len(remotes) == 1 {
		return remotes[0]
	}
	for _, name := range []string{origin, "upstream"} {
		if i := slices.IndexFunc(remotes, func(s *config.Subsection) bool { return s.Name == name }); i >= 0 {
			return remotes[i]
		}
	}
	return &config.Subsection{Name: origin}
}

func (r *Repo) isSingleBranch() bool {
	refspecs := r.server().OptionAll("fetch")
	return len(refspecs) > 0 && !strings.Contains(strings.Join(refspecs, " "), "*")
}

func (r *Repo) skipsTags() bool { return r.server().Option("tagOpt") == "--no-tags" }

// Narrowness says what a clone is set to leave out, and the commands that fetch it. Both are "" for a whole clone.
func (r *Repo) Narrowness() (lacks, cure string) {
	switch {
	case r.isSingleBranch():
		return "fetches a single branch", r.widening("--tags")
	case r.skipsTags():
		return "fetches no tags", r.widening("--tags")
	}
	return "", ""
}

// widening returns commands that get all branches and tags. "git fetch --unshallow" alone would leave the one branch
// that "git clone --depth" took.
func (r *Repo) widening(flags string) string {
	var commands []string
	remote := r.server().Name
	if len(r.server().Options) == 0 { // it was fetched by address, as some CI does
		commands = append(commands, "git remote add "+remote+" ADDRESS")
	}
	if r.skipsTags() {
		commands = append(commands, "git config --unset remote."+remote+".tagOpt")
	}
	if !r.isCheckout && !strings.Contains(r.server().Option("fetch"), "*") { // a bare clone has no refspec
		commands = append(commands, "git config --replace-all remote."+remote+".fetch '+refs/heads/*:refs/heads/*'")
	} else if r.isSingleBranch() {
		commands = append(commands, "git remote set-branches "+remote+" '*'")
	}
	return `"` + strings.Join(append(commands, "git fetch "+flags+" "+remote), `", then "`) + `"`
}

// OmitsLargeBlobs reports whether a blob that the repository lacks was left out for exceeding MaxBlob.
func (r *Repo) OmitsLargeBlobs() bool {
	return r.server().Option("partialclonefilter") == "blob:limit="+strconv.Itoa(MaxBlob+1)
}
