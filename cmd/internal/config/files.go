package config

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText reads a file that a person wrote, heeding and dropping a byte-order mark.
func ReadText(path string) ([]byte, error) {
	file, err := os.Open(ExpandHome(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	return DecodeText(file)
}

// DecodeText is ReadText for a stream.
func DecodeText(r io.Reader) ([]byte, error) {
	return io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
}

// ExpandHome replaces a leading ~, which a shell leaves alone in a file or after "=".
func ExpandHome(path string) string {
	home, err := os.UserHomeDir()
	if err != nil || path != "~" && !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path
	}
	return filepath.Join(home, path[1:])
}
