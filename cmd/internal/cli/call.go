package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/outfile"
	"github.com/clonegate/clonegate/cmd/internal/tools"
	"github.com/clonegate/clonegate/internal/sys/textfile"
)

func init() { register(callCommand) }

// toolFailed is the exit code of a tool that refused or failed.
const toolFailed = 1

func callCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "call TOOL [JSON]",
		Short: "Run one MCP tool, with no transport",
		Long: `call runs the same function that an agent reaches over MCP, and prints its result as JSON.
Give - as JSON to read the arguments from standard input. "call TOOL --help" describes a tool.

Exit codes: 0 the tool ran, 1 it refused or failed, 3 wrong usage.`,
		Example:   `  clonegate call ingest_repo '{"path": "./shop"}'`,
		ValidArgs: tools.Names(),
		Args:      cobra.ArbitraryArgs,
		RunE:      runCall,
	}
	cmd.Flags().String("image", "", "save the result's picture, if it has one, as this PNG `file`")
	usual := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if tool, ok := tools.Find(cmd.Flags().Arg(0)); ok {
			describeTool(cmd.OutOrStdout(), tool)
			return
		}
		usual(cmd, args)
		fmt.Fprintln(cmd.OutOrStdout(), "\nTools:")
		for _, tool := range tools.All() {
			fmt.Fprintf(cmd.OutOrStdout(), "  %-18s %s\n", tool.Name, tools.Signature(tool.InputSchema()))
		}
	})
	return cmd
}

func describeTool(w io.Writer, tool tools.Tool) {
	schema := tool.InputSchema()
	fmt.Fprintf(w, "%s(%s)\n\n%s\n\n", tool.Name, tools.Signature(schema), tool.Description)
	for _, name := range schema.PropertyOrder {
		fmt.Fprintf(w, "  %-22s %s\n", name, schema.Properties[name].Description)
	}
}

func runCall(cmd *cobra.Command, args []string) error {
	known := strings.Join(tools.Names(), ", ")
	if len(args) == 0 || len(args) > 2 {
		return fmt.Errorf("call takes a tool's name and one JSON object in quotes; the tools are %s", known)
	}
	tool, ok := tools.Find(args[0])
	if !ok {
		return fmt.Errorf("there is no tool %q; the tools are %s", args[0], known)
	}
	arguments, err := callArguments(cmd, args[1:])
	if err != nil {
		return err
	}
	image, _ := cmd.Flags().GetString("image")
	if err := outfile.Picture("--image", image).Check(); err != nil {
		return err
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	reply, err := tool.Reply(withTerminalAsker(cmd), arguments)
	if err == nil {
		return errors.Join(encoder.Encode(reply.JSON), saveImage(cmd, image, reply.Image))
	} else if cmd.Context().Err() != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s: %v\n", tool.Name, err)
	if command.JSON(cmd) {
		if err := encoder.Encode(map[string]string{"error": err.Error()}); err != nil {
			return err
		}
	}
	return command.Exit(toolFailed)
}

func saveImage(cmd *cobra.Command, file string, png []byte) error {
	if png != nil && file != "" {
		return outfile.Picture("--image", file).Write(png)
	} else if png != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "The result has a picture; add --image FILE to keep it.")
	}
	return nil
}

const maxArgumentBytes = 1 << 20

func callArguments(cmd *cobra.Command, args []string) (text []byte, err error) {
	switch {
	case len(args) == 0:
		return nil, nil
	case args[0] != "-":
		text = []byte(args[0])
	default:
		if text, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), maxArgumentBytes+1)); err != nil {
			return nil, err
		}
		if len(text) > maxArgumentBytes {
			return nil, fmt.Errorf("the arguments are larger than the limit of %d MiB; check what is piped in", maxArgumentBytes>>20)
		}
	}
	text = textfile.Decode(text)
	if err := json.Unmarshal(text, new(any)); err != nil {
		return nil, fmt.Errorf(`the arguments are not valid JSON (%w); give one object in single quotes, as in '{"path": "."}'`, err)
	}
	return text, nil
}
