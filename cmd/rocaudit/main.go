// Command rocaudit folds the histories of ROCm's repositories into changes, and reports on them.
package main

import (
	"os"

	"rocaudit/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:]))
}
