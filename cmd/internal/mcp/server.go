// Package mcp offers the tools of package tools to agents, over stdio and streamable HTTP.
//
// It adds nothing to what a tool does. It admits calls, carries progress and questions, and maps results and errors.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/clonegate/clonegate/cmd/internal/tools"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/version"
)

const instructions = `clonegate answers with evidence: does this copy of a web app behave like the original?

To guard a whole app: record_baseline before a change, and check_baseline after it. view_page shows what a baseline or an archive holds.
To compare two pages, call check_equivalence with target (the original) and against (the copy). FAIL is a result, and INCOMPLETE is not a pass.
To archive a page: capture_page, inspect_archive, then replay_page or extract_behaviour. check_equivalence with a URL and outDir captures and proves an archive in one call.
To specify a rebuild of an Express or Next.js app, in this order: ingest_repo; crawl_site if the app is running; flag_known_bug for each bug that the person knows of; get_case_queue; resolve_case with the person's answers, never your own; generate_spec once no case is open; seal_package; and verify_rebuild once it is rebuilt.
To test a Go module's tests: run_mutations.

Paths are on the server's machine; give absolute ones. A page on localhost needs allowPrivateNetwork.
A result that has leftOut is not whole; leftOut says how to get the rest.
` + tools.Notice

// Options configure a server on either transport.
type Options struct {
	Policy tools.Policy
	// MaxCalls is how many browser and test calls run at once. The others wait.
	MaxCalls int
	// JSONInText repeats every structured result as text, for a client that reads only text.
	JSONInText bool
	// Log takes diagnostics.
	Log io.Writer
}

// DefaultMaxCalls leaves each call about two cores, because a gate drives several pages at once.
func DefaultMaxCalls() int { return min(max(runtime.NumCPU()/2, 2), 8) }

// service is what all clients of one server share.
type service struct {
	Options
	mcp   *server.MCPServer
	calls *admission
	pool  chromium.Pool
	cache tools.ResultCache
	// stopping tells the end of the input from a client's own cancellation.
	stopping atomic.Bool
}

func newService(options Options) (*service, error) {
	s := &service{Options: options, calls: newAdmission(options.MaxCalls)}
	s.mcp = server.NewMCPServer("clonegate", version.String(), server.WithInstructions(instructions),
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false))
	for _, tool := range tools.All() {
		described, err := describe(tool)
		if err != nil {
			return nil, err
		}
		s.mcp.AddTool(described, func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
			return s.call(ctx, tool, request), nil
		})
	}
	s.mcp.AddResourceTemplate(protocol.NewResourceTemplate(tools.ResultURIPrefix+"{resultId}", "result",
		protocol.WithTemplateDescription("The whole of a result that was cut to fit. "+tools.Notice), protocol.WithTemplateMIMEType(jsonType)), s.readResult)
	return s, nil
}

func describe(tool tools.Tool) (protocol.Tool, error) {
	input, inputErr := json.Marshal(tool.InputSchema())
	output, outputErr := json.Marshal(tool.OutputSchema())
	return protocol.Tool{
		Name: tool.Name, Title: tool.Title, Description: tool.Description, RawInputSchema: input, RawOutputSchema: output,
		Annotations: protocol.ToolAnnotation{
			Title: tool.Title, ReadOnlyHint: &tool.Hints.ReadOnly, DestructiveHint: &tool.Hints.Destructive,
			IdempotentHint: &tool.Hints.Idempotent, OpenWorldHint: &tool.Hints.OpenWorld,
		},
	}, errors.Join(inputErr, outputErr)
}

func (s *service) call(ctx context.Context, tool tools.Tool, request protocol.CallToolRequest) (result *protocol.CallToolResult) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(s.Log, "%s panicked: %v\n%s", tool.Name, cause, debug.Stack())
			result = failure(fmt.Errorf("internal error, please report it with the server's log: %v", cause))
		}
	}()
	arguments, err := json.Marshal(request.GetRawArguments())
	if err != nil {
		return failure(err)
	}
	ticket, err := s.calls.enter()
	if err != nil {
		return failure(err)
	}
	defer ticket.leave()
	beat := startHeartbeat(ctx, s.mcp, request)
	defer beat.stop()
	interview := newInterview(ctx, s.mcp, request)

	guard := func(needs tools.Needs) error {
		if err := s.Policy.Check(needs); err != nil {
			return err
		}
		heavy := needs.Browser || needs.RunsCode
		if err := ticket.await(ctx, heavy, func() { beat.announce("waiting for another call to end") }); err != nil {
			return err
		}
		if heavy {
			beat.announce(tool.Name + " has started")
		}
		// A link may have appeared during the wait.
		return s.Policy.Check(needs)
	}
	work := progress.With(chromium.WithPool(ctx, &s.pool), beat.note)
	reply, err := tool.Reply(tools.WithAsker(tools.WithGuard(tools.WithResultCache(work, &s.cache), guard), interview.ask), arguments)
	switch {
	case ctx.Err() != nil && !s.stopping.Load():
		return protocol.NewToolResultError(unanswered)
	case err != nil && ctx.Err() != nil:
		return protocol.NewToolResultError("the call was cancelled, because the server is stopping")
	case err != nil:
		return failure(err)
	case interview.unanswered != nil:
		return interview.unanswered
	}
	return s.success(ctx, reply)
}

func (s *service) readResult(ctx context.Context, request protocol.ReadResourceRequest) ([]protocol.ResourceContents, error) {
	whole, kept := s.cache.Read(request.Params.URI)
	if !kept {
		return nil, server.NewHandlerError(notKept{protocol.IsModernProtocol(server.RequestProtocolVersion(ctx))})
	}
	return []protocol.ResourceContents{protocol.TextResourceContents{URI: request.Params.URI, MIMEType: jsonType, Text: string(whole)}}, nil
}

// notKept has the code of an unknown resource, which protocol version 2026-07-28 changed.
type notKept struct{ modern bool }

func (notKept) Error() string {
	return "resource not found: the server keeps only its latest results; call the tool again"
}

func (e notKept) JSONRPCError() protocol.JSONRPCError {
	code := protocol.RESOURCE_NOT_FOUND
	if e.modern {
		code = protocol.INVALID_PARAMS
	}
	return protocol.NewJSONRPCError(protocol.NewRequestId(nil), code, e.Error(), nil)
}
