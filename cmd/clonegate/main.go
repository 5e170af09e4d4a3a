// Command clonegate archives web pages and checks that a copy behaves like its original.
package main

import (
	"github.com/clonegate/clonegate/cmd/internal/cli"
	"github.com/clonegate/clonegate/cmd/internal/command"
)

func main() { command.Supervise("clonegate", cli.Main) }
