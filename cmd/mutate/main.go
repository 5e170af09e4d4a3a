// Command mutate puts known bugs back into a Go module and checks that its tests still catch them.
package main

import (
	"os"

	"github.com/clonegate/clonegate/cmd/internal/mutatecli"
)

func main() {
	os.Exit(mutatecli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
