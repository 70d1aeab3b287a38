package git

import "github.com/go-git/go-git/v5/plumbing"

// BlobID returns the id that git gives a file's content.
func BlobID(content []byte) OID { return OID(plumbing.ComputeHash(plumbing.BlobObject, content)) }
