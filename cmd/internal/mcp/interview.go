package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/clonegate/clonegate/cmd/internal/tools"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

const (
	// answerLimit is how long a question waits before the call goes on without an answer.
	answerLimit = 15 * time.Minute
	// mostRounds keeps a repeated call under the ten round trips at which clients give up.
	mostRounds = 8
)

var errNoAnswer = errors.New("the person has not answered")

// interview puts one call's questions to the person, by elicitation.
//
// Up to protocol version 2025-11-25 the server asks and waits. From 2026-07-28 it ends the call with
// the question, and the client repeats the call with the answer and the state that it was given.
type interview struct {
	mcp     *server.MCPServer
	able    bool
	repeats bool
	// answers are those of earlier rounds, by question.
	answers map[string]tools.Answer
	// unanswered is the result that carries the next question, in place of the tool's own.
	unanswered *protocol.CallToolResult
}

func newInterview(ctx context.Context, mcp *server.MCPServer, request protocol.CallToolRequest) *interview {
	i := &interview{mcp: mcp, able: takesForms(ctx), repeats: server.IsModernRequest(ctx)}
	if json.Unmarshal([]byte(request.Params.RequestState), &i.answers) != nil || i.answers == nil {
		i.answers = map[string]tools.Answer{}
	}
	for key := range request.Params.InputResponses {
		i.answers[key] = answerOf(server.ElicitationResponse(request.Params.InputResponses, key))
	}
	return i
}

// takesForms must be asked, because mcp-go would send a question to any client and wait for ever.
func takesForms(ctx context.Context) bool {
	var elicitation *protocol.ElicitationCapability
	if server.IsModernRequest(ctx) {
		elicitation = server.RequestProtocolInfoFromContext(ctx).ClientCapabilities.Elicitation
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		elicitation = session.GetClientCapabilities().Elicitation
	}
	return elicitation != nil && (elicitation.Form != nil || elicitation.URL == nil)
}

func (i *interview) ask(ctx context.Context, question tools.Question) (tools.Answer, error) {
	if !i.able {
		return tools.Answer{}, errNoAnswer
	}
	if i.repeats {
		return i.askNextRound(question)
	}
	progress.Report(ctx, "waiting for the person's answer")
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	result, err := i.mcp.RequestElicitation(ctx, protocol.ElicitationRequest{Params: form(question)})
	return answerOf(result), err
}

func (i *interview) askNextRound(question tools.Question) (tools.Answer, error) {
	if answer, given := i.answers[question.Key]; given {
		return answer, nil
	}
	if len(i.answers) < mostRounds {
		state, _ := json.Marshal(i.answers)
		i.unanswered = server.NewInputRequestBuilder(string(state)).Elicit(question.Key, form(question)).ToolResult()
	}
	return tools.Answer{}, errNoAnswer
}

// form has no default, so that a client which fills in defaults decides nothing.
func form(question tools.Question) protocol.ElicitationParams {
	properties := map[string]any{"choice": map[string]any{"type": "string", "title": "Answer", "enum": question.Choices}}
	if question.WantsNote {
		properties["note"] = map[string]any{"type": "string", "title": "Note", "description": "Why, or what should happen instead"}
	}
	return protocol.ElicitationParams{
		Message:         question.Message,
		RequestedSchema: map[string]any{"type": "object", "properties": properties, "required": []string{"choice"}},
	}
}

// answerOf is empty unless the person accepted the form: a declined one may still carry what was filled in.
func answerOf(result *protocol.ElicitationResult) (answer tools.Answer) {
	if result == nil || result.Action != protocol.ElicitationResponseActionAccept {
		return answer
	}
	content, _ := result.Content.(map[string]any)
	answer.Choice, _ = content["choice"].(string)
	answer.Note, _ = content["note"].(string)
	return answer
}
