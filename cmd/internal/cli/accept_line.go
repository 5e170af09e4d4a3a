package cli

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/clonegate/clonegate/internal/redact"
)

// acceptLine repeats a check's command line for accept. It is empty for any other command, and where no baseline is stored.
func acceptLine(cmd *cobra.Command) string {
	accept, _, err := cmd.Root().Find([]string{"accept"})
	if err != nil || cmd.Name() != "check" || cmd.Flags().Changed("base") {
		return ""
	}
	words := []string{"clonegate", "accept"}
	for _, arg := range cmd.Flags().Args() {
		words = append(words, shellWord(arg))
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "json" && accept.Flags().Lookup(flag.Name) != nil {
			words = append(words, flagWords(flag)...)
		}
	})
	return strings.Join(words, " ")
}

func flagWords(flag *pflag.Flag) (words []string) {
	name, values := "--"+flag.Name, []string{flag.Value.String()}
	switch {
	case flag.Value.Type() == "bool":
		return []string{strings.TrimSuffix(name+"="+values[0], "=true")}
	case flag.Name == "reset-command":
		// A command may hold a credential, and a report may become a public comment.
		return []string{name, `"$RESET_COMMAND"`}
	}
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		values = list.GetSlice()
	}
	for _, value := range values {
		if strings.Contains(value, "://") || strings.Contains(value, "?") {
			value = redact.URL(value)
		}
		words = append(words, name, shellWord(value))
	}
	return words
}

var needsNoQuotes = regexp.MustCompile(`^[\w@+=:,./-]+$`)

func shellWord(word string) string {
	if needsNoQuotes.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
