//go:build !cgo

package store

// Without cgo the SQLite driver builds and then fails at the first query. This stops the build
// instead, with an error that says what to do.
var _ int = "rocaudit needs a C compiler for SQLite: install gcc or clang, and build with CGO_ENABLED=1"
