//go:build unix

// Benchmark times rocaudit beside git, and prints the ratios. It needs the git program.
//
//	go run ./cmd/internal/benchmark FOLDER [REPO...]             syncs and reports, beside "git log --numstat"
//	go run ./cmd/internal/benchmark -pulls 10000 -branches 2000  fetches, beside "git clone" and "git fetch"
//	go run ./cmd/internal/benchmark -generate 300000 FOLDER      writes a history for the first to run on
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	commits := flag.Int("generate", 0, "write a made-up history of about this many `commits` to FOLDER")
	repos := flag.Int("repos", 7, "the `number` of repositories that -generate writes")
	pulls := flag.Int("pulls", 0, "time fetches of a made-up repository with this `number` of pull requests")
	branches := flag.Int("branches", 2000, "the `number` of those that keep a branch")
	pinning := flag.String("pins", "", "time a first sync that also reads the pins of this `repository`")
	binary := flag.String("binary", "", "measure this `rocaudit` instead of building one")
	flag.Parse()
	var err error
	switch {
	case *pulls > 0:
		err = withBench(os.Stdout, *binary, func(b *bench) error { return b.timeFetches(*pulls, *branches) })
	case flag.NArg() == 0:
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/internal/benchmark [flags] FOLDER [REPO...]")
		flag.PrintDefaults()
		os.Exit(2)
	case *commits > 0:
		err = generate(flag.Arg(0), *commits, *repos)
	default:
		err = withBench(os.Stdout, *binary, func(b *bench) error {
			return b.timeFolder(flag.Arg(0), flag.Args()[1:], *pinning)
		})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}
