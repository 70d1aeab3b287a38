package model

import "encoding/json"

// Optional is text that may be unknown: "" is NULL in the database, and null in JSON.
type Optional string

// MarshalJSON writes null for no text.
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(o))
}

// Scan takes NULL for no text.
func (o *Optional) Scan(value any) error {
	text, _ := value.(string)
	*o = Optional(text)
	return nil
}
