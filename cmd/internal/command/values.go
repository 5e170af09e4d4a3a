package command

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// checkValues refuses a value that is empty or that a later one would replace. An unset
// shell variable gives the first, and the command would run as if nothing had been asked.
func checkValues(cmd *cobra.Command, args []string) error {
	if cmd.DisableFlagParsing {
		return nil
	}
	// Only a second reading shows each value as it was given. This one sets nothing.
	flags, earlier := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError), map[string]string{}
	flags.AddFlagSet(cmd.Flags())
	err := flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		_, repeatable := flag.Value.(pflag.SliceValue)
		before, repeated := earlier[flag.Name]
		earlier[flag.Name] = value
		next, isFlag := strings.CutPrefix(value, "--")
		next, _, _ = strings.Cut(next, "=")
		switch {
		case strings.TrimSpace(value) == "":
			return fmt.Errorf("--%s is empty; give it a value, or leave it out", flag.Name)
		case isFlag && flags.Lookup(next) != nil:
			return fmt.Errorf("--%s has no value before --%s; give it one, or leave it out", flag.Name, next)
		case repeated && !repeatable && before != value:
			return fmt.Errorf("--%s is given twice, and takes one value; keep one", flag.Name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, argument := range cmd.Flags().Args() {
		// What follows -- is another program's.
		if i == cmd.ArgsLenAtDash() {
			break
		}
		if strings.TrimSpace(argument) == "" {
			return fmt.Errorf("argument %d is empty; give it a value, and see %s --help", i+1, cmd.CommandPath())
		}
	}
	return nil
}
