// Command mutate puts known bugs back into a Go module and checks that its tests still catch them.
package main

import (
	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/mutatecli"
)

func main() { command.Supervise("mutate", mutatecli.Main) }
