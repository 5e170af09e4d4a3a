package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/clonegate/clonegate/cmd/internal/tools"
)

// withTerminalAsker lets interactive tools ask on stderr. Piped input is not a person, so it answers nothing.
func withTerminalAsker(cmd *cobra.Command) context.Context {
	if in, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		return tools.WithAsker(cmd.Context(), lineAsker(in, cmd.ErrOrStderr()))
	}
	return tools.WithAsker(cmd.Context(), func(context.Context, tools.Question) (tools.Answer, error) {
		fmt.Fprintln(cmd.ErrOrStderr(), "Nothing was asked, because standard input is not a terminal.")
		return tools.Answer{}, nil
	})
}

func lineAsker(in io.Reader, out io.Writer) tools.Asker {
	lines := bufio.NewReader(in)
	prompt := func(ctx context.Context, text string) (string, error) {
		fmt.Fprint(out, text)
		var line string
		done := make(chan error, 1)
		go func() {
			var err error
			line, err = lines.ReadString('\n')
			done <- err
		}()
		select {
		case err := <-done:
			return strings.TrimSpace(line), err
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	return func(ctx context.Context, question tools.Question) (answer tools.Answer, err error) {
		fmt.Fprintf(out, "\n%s\n", question.Message)
		for i, choice := range question.Choices {
			fmt.Fprintf(out, "  %d  %s\n", i+1, strings.Trim(strconv.Quote(choice), `"`))
		}
		for answer.Choice == "" {
			typed, err := prompt(ctx, "Number or name, or q to stop: ")
			if err != nil || typed == "q" {
				return tools.Answer{}, err
			}
			for i, choice := range question.Choices {
				if strings.EqualFold(typed, choice) || typed == strconv.Itoa(i+1) {
					answer.Choice = choice
				}
			}
		}
		if question.WantsNote && answer.Choice != tools.Skip {
			// The choice stands even if the input ends here.
			answer.Note, _ = prompt(ctx, "Note, if any: ")
		}
		return answer, nil
	}
}
