package git

import (
	"github.com/go-git/go-git/v5/plumbing"

	"rocaudit/store/model"
)

// BlobID returns the id that git gives a file's content.
func BlobID(content []byte) model.OID {
	return model.OID(plumbing.ComputeHash(plumbing.BlobObject, content))
}
