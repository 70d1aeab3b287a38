//go:build unix

// Benchmark times rocaudit beside "git log --numstat" on a folder of repositories, and prints the ratios.
// It can also generate a history of any size to run on. It needs the git program.
//
//	go run ./cmd/internal/benchmark FOLDER [REPO...]
//	go run ./cmd/internal/benchmark -generate 1000000 -repos 70 FOLDER
//	go run ./cmd/internal/benchmark -generate 500000 -fork 5000 FOLDER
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
	fork := flag.Int("fork", 0, "have -generate write an upstream, and a fork with this many `commits` of its own")
	binary := flag.String("binary", "", "measure this `rocaudit` instead of building one")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./cmd/internal/benchmark [flags] FOLDER [REPO...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	var err error
	switch {
	case flag.NArg() == 0:
		flag.Usage()
		os.Exit(2)
	case *commits > 0 && *fork > 0:
		err = generateFork(flag.Arg(0), *commits, *fork)
	case *commits > 0:
		err = generate(flag.Arg(0), *commits, *repos)
	default:
		err = measure(os.Stdout, *binary, flag.Arg(0), flag.Args()[1:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}
