package mcp

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/clonegate/clonegate/cmd/internal/tools"
)

const (
	jsonType = "application/json"
	// errorBytes bounds an error, which may quote a compiler or a test at length.
	errorBytes = 8000
)

var fenceTag = regexp.MustCompile(`(?i)<([\s/]*untrusted-data)`)

// fenced marks text as data, in a way that the text cannot undo.
func fenced(text string) string {
	return "<untrusted-data>\n" + fenceTag.ReplaceAllString(text, "&lt;$1") + "\n</untrusted-data>\n" + tools.Notice
}

func (s *service) success(ctx context.Context, reply *tools.Reply) *protocol.CallToolResult {
	// Older clients know neither structured content nor links.
	old := server.RequestProtocolVersion(ctx) != "" && server.RequestProtocolVersion(ctx) < protocol.ProtocolVersion20250618
	summary := fenced(reply.Summary)
	if reply.LeftOut != nil {
		summary += "\n" + missing(reply.LeftOut)
	}
	content := []protocol.Content{protocol.NewTextContent(summary)}
	if s.JSONInText || old || len(reply.JSON) <= reply.Spare {
		content = append(content, protocol.NewTextContent(string(reply.JSON)))
	}
	if reply.Image != nil {
		content = append(content, protocol.NewImageContent(base64.StdEncoding.EncodeToString(reply.Image), "image/png"))
	}
	if reply.LeftOut != nil && !old {
		content = append(content, protocol.NewResourceLink(reply.LeftOut.URI, "result.json", "The whole result", jsonType))
	}
	return &protocol.CallToolResult{Content: content, StructuredContent: reply.JSON}
}

// missing says in a line what a result leaves out.
func missing(leftOut *tools.LeftOut) string {
	var parts []string
	for _, list := range leftOut.Lists {
		parts = append(parts, fmt.Sprintf("%s shows %d of %d", list.List, list.Shown, list.Total))
	}
	if leftOut.Shortened > 0 {
		parts = append(parts, fmt.Sprintf("long values shortened: %d", leftOut.Shortened))
	}
	return "Not everything is shown: " + strings.Join(parts, "; ") + ". See leftOut for how to get the rest."
}

// failure is a tool error, which the model gets to read, where a protocol error might not reach it.
// It is not fenced, because the fix in it is ours.
func failure(err error) *protocol.CallToolResult {
	if _, refused := errors.AsType[*tools.Refusal](err); refused {
		return protocol.NewToolResultError(shortened(err.Error()))
	}
	return protocol.NewToolResultError(shortened(err.Error()) + "\n" + tools.Notice)
}

// shortened keeps both ends, because the fix comes last.
func shortened(text string) string {
	if len(text) <= errorBytes {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n…[%d bytes cut]\n%s", text[:errorBytes/2], len(text)-errorBytes, text[len(text)-errorBytes/2:]), "")
}
