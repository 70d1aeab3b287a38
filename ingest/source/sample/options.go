package sample

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Option shapes a commit. Options apply in order, after whatever the commit copies.
type Option func(*draft) error

// Write sets a file's content. It also settles a conflict in that file.
func Write(path, content string) Option {
	return func(d *draft) error { return d.write(path, content) }
}

// Append adds text to the end of a file, and creates the file if need be.
func Append(path, text string) Option {
	return func(d *draft) error {
		content, err := d.folder.content(d.files[path])
		if err != nil {
			return err
		}
		return d.write(path, content+text)
	}
}

// Replace replaces the first occurrence of some text in a file, which must have it.
func Replace(path, old, replacement string) Option {
	return func(d *draft) error {
		content, err := d.folder.content(d.files[path])
		if err != nil {
			return err
		}
		if !strings.Contains(content, old) {
			return fmt.Errorf("%s does not hold %q", path, old)
		}
		return d.write(path, strings.Replace(content, old, replacement, 1))
	}
}

// Remove deletes a file or a folder.
func Remove(path string) Option {
	return func(d *draft) error {
		if len(d.take(path, "")) == 0 && !d.conflicts[path] {
			return fmt.Errorf("no %s to remove", path)
		}
		delete(d.conflicts, path)
		return nil
	}
}

// Rename moves a file or a folder. The folder "" is the root.
func Rename(from, to string) Option {
	return func(d *draft) error {
		moved := d.take(from, to)
		if len(moved) == 0 {
			return fmt.Errorf("no %s to rename", from)
		}
		maps.Copy(d.files, moved)
		return nil
	}
}

// Executable sets a file's executable bit.
func Executable(path string) Option {
	return func(d *draft) error { return d.setMode(path, filemode.Executable) }
}

// Symlink writes a symbolic link.
func Symlink(path, target string) Option {
	return func(d *draft) error {
		if err := d.write(path, target); err != nil {
			return err
		}
		return d.setMode(path, filemode.Symlink)
	}
}

// Submodule points a submodule at a commit, which need not exist.
func Submodule(path, sha string) Option {
	return func(d *draft) error {
		d.files[path] = entry{filemode.Submodule, plumbing.NewHash(sha)}
		return nil
	}
}

// Message replaces the message, such as the one that a copy takes from its original.
func Message(text string) Option {
	return func(d *draft) error {
		d.message = text
		return nil
	}
}

// Encoding names the message's encoding in the commit's header. The message is stored as given.
func Encoding(name string) Option {
	return func(d *draft) error {
		d.encoding = name
		return nil
	}
}

// By sets the author, as "Name <address>". The default is "Ada Example <ada@example.com>".
func By(identity string) Option {
	return func(d *draft) error { return setIdentity(&d.author, identity) }
}

// CommittedBy sets the committer, who is otherwise the author.
func CommittedBy(identity string) Option {
	return func(d *draft) error { return setIdentity(&d.committer, identity) }
}

// At sets the folder's clock, and so the commit's date. It takes "2024-09-16" (at noon),
// "2024-09-16 23:30" (both UTC) or RFC 3339.
func At(date string) Option {
	return func(d *draft) (err error) {
		d.folder.clock, err = parseDate(date)
		return err
	}
}

// AuthoredAt sets the author date alone, in a form that At takes.
func AuthoredAt(date string) Option {
	return func(d *draft) (err error) {
		d.author.When, err = parseDate(date)
		return err
	}
}

func setIdentity(signature *object.Signature, identity string) error {
	name, address, found := strings.Cut(identity, "<")
	if !found {
		return fmt.Errorf(`%q is not "Name <address>"`, identity)
	}
	signature.Name, signature.Email = strings.TrimSpace(name), strings.TrimSuffix(address, ">")
	return nil
}

func parseDate(date string) (time.Time, error) {
	if day, err := time.Parse(time.DateOnly, date); err == nil {
		return day.Add(12 * time.Hour), nil
	}
	if minute, err := time.Parse("2006-01-02 15:04", date); err == nil {
		return minute, nil
	}
	return time.Parse(time.RFC3339, date)
}
