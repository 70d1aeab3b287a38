package facts

import (
	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/parse/code"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

// CodeDigest returns a hash of a blob without its comments and indentation.
func (c *Contents) CodeDigest(blob model.OID, language code.Language) (digest int64, known bool) {
	err := c.tx.Get([]any{&digest, &known},
		`SELECT digest, true FROM fact_code_digests WHERE (oid, language) = (?, ?)`, blob[:], int(language))
	if !c.check(err) || known {
		return digest, known
	}
	known = c.read(blob, func(reader *git.Reader) error {
		text, err := reader.Blob(blob)
		digest = int64(xxhash.Sum64String(code.WithoutComments(language, text)))
		return err
	})
	return digest, known && c.check(c.tx.Exec(
		`INSERT INTO fact_code_digests (oid, language, digest) VALUES (?, ?, ?)`, blob[:], int(language), digest))
}
