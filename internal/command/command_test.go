package command_test

import (
	"bytes"
	"errors"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/internal/command"
)

func TestCommand(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "command")
}

var _ = DescribeTable("A program exits", func(work func() error, args []string, code int, complaint string) {
	var stdout, stderr bytes.Buffer
	root := &cobra.Command{Use: "tool", RunE: func(*cobra.Command, []string) error { return work() }}
	Expect(command.Run(root, append(args, "--json"), &stdout, &stderr)).To(Equal(code))
	if complaint == "" {
		Expect(stdout.String() + stderr.String()).To(BeEmpty())
		return
	}
	Expect(stderr.String()).To(HavePrefix("tool: " + complaint))
	Expect(stdout.String()).To(HavePrefix("{\n  \"error\": \"" + complaint))
},
	Entry("with its command's code", func() error { return command.Exit(2) }, nil, 2, ""),
	Entry("with 3 on an error", func() error { return errors.New("no luck") }, nil, 3, "no luck"),
	Entry("with 3 on wrong usage", func() error { return nil }, []string{"--nope"}, 3, "unknown flag: --nope; see tool --help"),
	Entry("with 3 on a panic", func() error { panic("oops") }, nil, 3, "internal error, please report it: oops"),
)
