package cli

import (
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

// addSettings gives cmd a flag for each setting that it takes. The function that it returns reads those that were given.
func addSettings(cmd *cobra.Command, command settings.Command) (given func() (*settings.Values, error)) {
	flags, all := cmd.Flags(), settings.In(command, settings.AsFlag)
	for _, s := range all {
		switch s.Type {
		case "boolean":
			flags.Bool(s.Flag, false, s.Help)
		case "array":
			flags.StringArray(s.Flag, nil, s.Help+"; repeatable")
		default:
			flags.String(s.Flag, "", s.Describe(command))
		}
		if s.Off != "" {
			flags.Bool("no-"+s.Flag, false, s.Off)
			cmd.MarkFlagsMutuallyExclusive(s.Flag, "no-"+s.Flag)
		}
		if len(s.Choices) > 0 {
			_ = cmd.RegisterFlagCompletionFunc(s.Flag, cobra.FixedCompletions(s.Choices, cobra.ShellCompDirectiveNoFileComp))
		}
	}
	return func() (*settings.Values, error) {
		values := &settings.Values{}
		for _, s := range all {
			if written := flagValue(flags, s); written != nil {
				from := yamlfile.Of(s, written)
				s.Read(values, from)
				if from.Err() != nil {
					return nil, from.Err()
				}
			}
		}
		return values, nil
	}
}

// flagValue is nil if the setting was not given.
func flagValue(flags *pflag.FlagSet, s *settings.Setting) any {
	if flags.Changed("no-" + s.Flag) {
		off, _ := flags.GetBool("no-" + s.Flag)
		return strconv.FormatBool(!off)
	}
	flag := flags.Lookup(s.Flag)
	if !flag.Changed {
		return nil
	}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		return list.GetSlice()
	}
	return flag.Value.String()
}
