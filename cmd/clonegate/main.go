// Command clonegate archives web pages and checks that a copy behaves like its original.
package main

import (
	"os"

	"github.com/clonegate/clonegate/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
