package sample

import (
	"maps"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Option shapes a commit. Options apply in order, after whatever the commit copies.
type Option func(*draft)

// Write sets a file's content. It also settles a conflict in that file.
func Write(path, content string) Option {
	return func(d *draft) {
		mode := filemode.Regular
		if d.files[path].mode == filemode.Executable {
			mode = filemode.Executable
		}
		d.put(path, mode, content)
	}
}

func (d *draft) put(path string, mode filemode.FileMode, content string) {
	d.files[path] = file{mode, plumbing.ComputeHash(plumbing.BlobObject, []byte(content)), content}
	delete(d.conflicts, path)
}

// Append adds text to the end of a file, and creates the file if need be.
func Append(path, text string) Option {
	return func(d *draft) { Write(path, d.files[path].content+text)(d) }
}

// Replace replaces the first occurrence of some text in a file, which must have it.
func Replace(path, old, replacement string) Option {
	return func(d *draft) {
		d.repo.require(strings.Contains(d.files[path].content, old), "%s does not hold %q", path, old)
		Write(path, strings.Replace(d.files[path].content, old, replacement, 1))(d)
	}
}

// Remove deletes a file or a folder.
func Remove(path string) Option {
	return func(d *draft) {
		d.repo.require(len(d.files.take(path, "")) > 0 || d.conflicts[path], "no %s to remove", path)
		delete(d.conflicts, path)
	}
}

// Rename moves a file or a folder. The folder "" is the root.
func Rename(from, to string) Option {
	return func(d *draft) {
		moved := d.files.take(from, to)
		d.repo.require(len(moved) > 0, "no %s to rename", from)
		maps.Copy(d.files, moved)
	}
}

// Executable sets a file's executable bit.
func Executable(path string) Option {
	return func(d *draft) { d.put(path, filemode.Executable, d.files[path].content) }
}

// Symlink writes a symbolic link.
func Symlink(path, target string) Option {
	return func(d *draft) { d.put(path, filemode.Symlink, target) }
}

// Submodule points a submodule at a commit, which need not exist.
func Submodule(path, sha string) Option {
	return func(d *draft) { d.files[path] = file{mode: filemode.Submodule, hash: plumbing.NewHash(sha)} }
}

// Message replaces the message, such as the one that a copy takes from its original.
func Message(text string) Option { return func(d *draft) { d.Message = text } }

// Encoding names the message's encoding in the commit's header. The message is stored as given.
func Encoding(name string) Option {
	return func(d *draft) { d.Encoding = object.MessageEncoding(name) }
}

// By sets the author, as "Name <address>". The default is "Ada Example <ada@example.com>".
func By(identity string) Option { return func(d *draft) { d.identify(&d.Author, identity) } }

// CommittedBy sets the committer, who is otherwise the author.
func CommittedBy(identity string) Option {
	return func(d *draft) { d.identify(&d.Committer, identity) }
}

// At sets the folder's clock, and so the commit's date. It takes "2024-09-16" (at noon),
// "2024-09-16 23:30" (both UTC) or RFC 3339.
func At(date string) Option { return func(d *draft) { d.repo.folder.clock = d.parseDate(date) } }

// AuthoredAt sets the author date alone, in a form that At takes.
func AuthoredAt(date string) Option { return func(d *draft) { d.Author.When = d.parseDate(date) } }

func (d *draft) identify(signature *object.Signature, identity string) {
	name, address, found := strings.Cut(identity, "<")
	d.repo.require(found, `%q is not "Name <address>"`, identity)
	signature.Name, signature.Email = strings.TrimSpace(name), strings.TrimSuffix(address, ">")
}

func (d *draft) parseDate(date string) time.Time {
	for _, text := range []string{date + " 12:00", date} {
		if at, err := time.Parse("2006-01-02 15:04", text); err == nil {
			return at
		}
	}
	at, err := time.Parse(time.RFC3339, date)
	d.repo.check(err)
	return at
}
