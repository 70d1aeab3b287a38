//go:build unix

// Benchmark times rocaudit beside "git log --numstat" on a folder of repositories, and prints the ratios.
// It can also generate a history of any size to run on. It needs the git program.
//
//	go run ./cmd/internal/benchmark [-pins FOLDER/TheRock] FOLDER [REPO...]
//	go run ./cmd/internal/benchmark -generate 1000000 -repos 70 FOLDER
//	go run ./cmd/internal/benchmark -pulls 10000
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	commits := flag.Int("generate", 0,
		"write a made-up history of about this many `commits` to FOLDER, and measure nothing")
	repos := flag.Int("repos", 7, "the `number` of repositories that -generate writes")
	pulls := flag.Int("pulls", 0, "time fetches of a made-up repository with this `number` of pull requests")
	pinning := flag.String("pins", "", "also time the reading of this `repository` for its pins alone")
	binary := flag.String("binary", "", "measure this `rocaudit` instead of building one")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/internal/benchmark [flags] FOLDER [REPO...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	var err error
	switch {
	case *pulls > 0:
		err = withBench(os.Stdout, *binary, func(b *bench) error { return b.timeFetches(*pulls) })
	case flag.NArg() == 0:
		flag.Usage()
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
