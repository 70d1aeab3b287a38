//go:build !linux

package store

// Outside Linux these are left for SQLite to find out, and its errors are explained.

func isOnNetwork(string) bool { return false }
func isReadOnly(string) bool  { return false }
