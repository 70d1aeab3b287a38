package model

import (
	"encoding/hex"
	"fmt"
)

// OID is the SHA-1 of a git object. The zero value is none.
type OID [20]byte

// ParseOID reads 40 hex digits.
func ParseOID(text string) (id OID, err error) {
	if decoded, err := hex.AppendDecode(id[:0], []byte(text)); err != nil || len(decoded) != len(id) {
		return OID{}, fmt.Errorf("%q is not a SHA-1", text)
	}
	return id, nil
}

func (id OID) String() string { return hex.EncodeToString(id[:]) }

// IsZero reports whether the id names no object.
func (id OID) IsZero() bool { return id == OID{} }
