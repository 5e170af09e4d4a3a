package cli

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/cmd/internal/mcp"
)

func init() { register(serveCommand) }

// shortToken is the length under which a token draws a warning.
const shortToken = 16

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [--http]",
		Short: "Offer the tools to an agent, as an MCP server",
		Long: `Speaks the Model Context Protocol on standard input and output. Tools may use any
path unless CLONEGATE_ALLOWED_PATHS is set. "clonegate call --help" lists them.

With --http it speaks streamable HTTP at /mcp, on PORT (8080), and needs:
  MCP_AUTH_TOKEN           the bearer token that clients send
  MCP_ALLOWED_HOSTS        the names that Host and Origin may hold, with commas between
  CLONEGATE_ALLOWED_PATHS  the folders that tools may read and write

Exit codes: 0 it was stopped or its input ended, 3 it could not start.`,
		Example: `  claude mcp add clonegate -- clonegate serve
  MCP_AUTH_TOKEN=$TOKEN MCP_ALLOWED_HOSTS=localhost CLONEGATE_ALLOWED_PATHS=$PWD clonegate serve --http`,
		Args: cobra.NoArgs,
	}
	var options mcp.HTTPOptions
	flags := cmd.Flags()
	overHTTP := flags.Bool("http", false, "serve streamable HTTP in place of stdio")
	flags.IntVar(&options.MaxCalls, "max-calls", mcp.DefaultMaxCalls(), "how many browser and test calls run at once")
	flags.BoolVar(&options.JSONInText, "json-in-text", false, "always repeat a result as text, for a client that ignores structured content")
	address := flags.String("listen", "127.0.0.1", "with --http, the `address` to listen on")
	flags.BoolVar(&options.Policy.PrivateNetwork, "allow-private-network", false, "with --http, let calls ask for loopback and private addresses")
	flags.BoolVar(&options.Policy.RunCode, "allow-code-execution", false, "with --http, permit run_mutations, generate_spec and verify_rebuild, which run a repo's code")
	flags.IntVar(&options.MaxSessions, "max-sessions", mcp.DefaultMaxSessions, "with --http, how many sessions may be open")
	flags.DurationVar(&options.IdleTimeout, "idle-timeout", mcp.DefaultIdleTimeout, "with --http, end a session that is idle for this long")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if options.MaxCalls < 1 || options.MaxSessions < 1 || options.IdleTimeout <= 0 {
			return errors.New("--max-calls, --max-sessions and --idle-timeout must be above 0")
		}
		options.Log = cmd.ErrOrStderr()
		// A client that has gone must not kill the server before it has cleaned up.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		if *overHTTP {
			return serveHTTP(cmd, *address, options)
		}
		for _, name := range []string{"listen", "max-sessions", "idle-timeout"} {
			if flags.Changed(name) {
				return fmt.Errorf("--%s applies only to HTTP; add --http", name)
			}
		}
		return serveStdio(cmd, options.Options)
	}
	return cmd
}

// serveStdio trusts its one client as the user who started it, unless a flag was set to false.
func serveStdio(cmd *cobra.Command, options mcp.Options) (err error) {
	if options.Policy.Roots, err = mcp.AllowedPaths(os.Getenv); err != nil {
		return err
	}
	options.Policy.PrivateNetwork = options.Policy.PrivateNetwork || !cmd.Flags().Changed("allow-private-network")
	options.Policy.RunCode = options.Policy.RunCode || !cmd.Flags().Changed("allow-code-execution")
	// Whatever a library prints must not reach the protocol's stream.
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = os.Stderr
	return mcp.ServeStdio(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), options)
}

func serveHTTP(cmd *cobra.Command, address string, options mcp.HTTPOptions) error {
	port, err := options.ReadEnvironment(os.Getenv)
	if err != nil {
		return fmt.Errorf("serve --http cannot start:\n  %s", strings.ReplaceAll(err.Error(), "\n", "\n  "))
	}
	// The browser and a repo's tests inherit the environment.
	if err := os.Unsetenv(mcp.TokenVar); err != nil {
		return err
	}
	address = strings.Trim(address, "[] ")
	if address == "" {
		return errors.New("--listen is empty; give an address, such as 127.0.0.1, or 0.0.0.0 for all")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(address, port))
	if err != nil {
		return fmt.Errorf("%w; set %s to a free port, and --listen to an address of this machine, without a port", err, mcp.PortVar)
	}
	if len(options.Token) < shortToken {
		fmt.Fprintf(options.Log, "Warning: %s is short enough to guess; use %d characters or more.\n", mcp.TokenVar, shortToken)
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		fmt.Fprintln(options.Log, "Warning: the token crosses the network unencrypted; put a proxy with TLS in front.")
	}
	url := "http://" + listener.Addr().String() + mcp.Endpoint
	fmt.Fprintf(options.Log, "Serving MCP at %s\n", url)
	if command.JSON(cmd) {
		if err := command.Print(cmd, map[string]string{"url": url}, nil); err != nil {
			return err
		}
	}
	return mcp.ServeHTTP(cmd.Context(), listener, options)
}
