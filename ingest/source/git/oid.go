package git

import (
	"github.com/go-git/go-git/v5/plumbing"

	"rocaudit/store/model"
)

// OID is being replaced by model.OID.
type OID = model.OID

// ParseOID is being replaced by model.ParseOID.
func ParseOID(text string) (OID, error) { return model.ParseOID(text) }

// BlobID returns the id that git gives a file's content.
func BlobID(content []byte) OID { return OID(plumbing.ComputeHash(plumbing.BlobObject, content)) }
