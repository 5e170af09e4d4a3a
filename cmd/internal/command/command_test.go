package command_test

import (
	"bytes"
	"errors"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
)

func TestCommand(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "command")
}

var _ = DescribeTable("A program exits", func(work func() error, args []string, code int, complaint string) {
	var stdout, stderr bytes.Buffer
	root := &cobra.Command{Use: "tool", RunE: func(*cobra.Command, []string) error { return work() }}
	root.Flags().String("against", "", "")
	root.Flags().StringArray("host", nil, "")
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
	Entry("with 3 on an empty flag", func() error { return nil }, []string{"--against", ""}, 3, "--against is empty"),
	Entry("with 3 on a blank item of a list", func() error { return nil }, []string{"--host= ", "--host=a"}, 3, "--host is empty"),
	Entry("with 3 on a flag in place of a value", func() error { return nil }, []string{"--against"}, 3, "--against has no value before --json"),
	Entry("with 3 on a value that another replaces", func() error { return nil }, []string{"--against=a", "--against=b"}, 3, "--against is given twice"),
	Entry("with 3 on an empty argument", func() error { return nil }, []string{"a", ""}, 3, "argument 2 is empty"),
	Entry("with 0 on a list, and on what is for another program", func() error { return nil }, []string{"--host=a", "--host=b", "--", ""}, 0, ""),
	Entry("with 3 on a panic", func() error { panic("oops") }, nil, 3, "internal error, please report it: oops"),
)
