// Command clonegate archives web pages and checks that a copy behaves like its original.
//
// Chromium accepts a certificate with a negative serial number, as some companies' authorities have.
//
//go:debug x509negativeserial=1
package main

import (
	"github.com/clonegate/clonegate/cmd/internal/cli"
	"github.com/clonegate/clonegate/cmd/internal/command"
)

func main() { command.Supervise("clonegate", cli.Main) }
