package store

import "encoding/json"

// JSONList passes a list to json_each, so that a query's text never holds a user's.
func JSONList[T any](values []T) string {
	text, _ := json.Marshal(append([]T{}, values...)) // plain data
	return string(text)
}
