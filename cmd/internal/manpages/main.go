// Manpages writes a man page for each of rocaudit's commands. It is a program of its own so that rocaudit need not
// carry the converter.
//
//	go run ./cmd/internal/manpages VERSION FOLDER
package main

import (
	"log"
	"os"

	"github.com/spf13/cobra/doc"

	"rocaudit/cmd/internal/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: manpages VERSION FOLDER")
	}
	root := cli.Commands()
	root.DisableAutoGenTag = true
	header := &doc.GenManHeader{Section: "1", Source: "rocaudit " + os.Args[1], Manual: "rocaudit manual"}
	if err := doc.GenManTree(root, header, os.Args[2]); err != nil {
		log.Fatal(err)
	}
}
