// Package tools is the one registry behind both `clonegate call` and the MCP server.
//
// A tool is a plain function from a struct to a struct. Its file calls register from init.
// In both structs a field's jsonschema tag is its description, and omitempty makes it optional.
package tools

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/clonegate/clonegate/internal/settings"
)

// Hints tell an agent's host what a tool may do.
type Hints struct {
	// ReadOnly tools change nothing.
	ReadOnly bool `json:"readOnly"`
	// Destructive tools may replace or remove what was there.
	Destructive bool `json:"destructive"`
	// Idempotent tools change nothing more when called again with the same arguments.
	Idempotent bool `json:"idempotent"`
	// OpenWorld tools reach the network.
	OpenWorld bool `json:"openWorld"`
}

// Tool is a registered tool.
type Tool struct {
	Name  string
	Title string
	// Description says when to use the tool, and what comes next.
	Description string
	Hints       Hints
	// InputSchema and OutputSchema are derived on first use, and must not be changed.
	InputSchema, OutputSchema func() *jsonschema.Schema
	// Call checks the arguments, asks the context's guard, and runs the tool.
	Call func(ctx context.Context, arguments json.RawMessage) (any, error)
	// Summarize writes a result of Call for people.
	Summarize func(w io.Writer, result any) error

	paging  paging
	command string
	renamed map[string]string
}

// definition is a tool as its file states it.
type definition[In, Out any] struct {
	name, title, description string
	hints                    Hints
	paging                   paging
	// command is the command line that does the same, and renamed gives the argument for a setting that has another name here.
	command string
	renamed map[string]string
	// takes gives the tool an argument for each of a command's settings. In must then embed withSettings.
	takes settings.Command
	// requires lists those of them that must be given.
	requires []string
	// prepare may complete the input, before its needs are known.
	prepare func(context.Context, *In) error
	// refine adds what tags cannot say, such as an enum or a minimum, to the input's properties.
	refine func(properties map[string]*jsonschema.Schema)
	// needs lists what a call would touch, for the transport's guard.
	needs     func(In) Needs
	run       func(context.Context, In) (Out, error)
	summarize func(io.Writer, Out) error
}

var registry = map[string]Tool{}

func register[In, Out any](d definition[In, Out]) {
	if _, taken := registry[d.name]; taken {
		panic("tools: " + d.name + " is registered twice")
	}
	registry[d.name] = d.tool()
}

func (d definition[In, Out]) tool() Tool {
	output := sync.OnceValue(outputSchema[Out])
	input := sync.OnceValue(func() *jsonschema.Schema {
		schema := inputSchema[In]()
		addSettings(schema, d.takes)
		schema.Required = append(schema.Required, d.requires...)
		if d.refine != nil {
			d.refine(schema.Properties)
		}
		if d.paging == withView {
			addProperties(schema, viewSchema(output()))
		}
		return schema
	})
	return Tool{
		Name: d.name, Title: d.title, Description: d.description, Hints: d.hints,
		InputSchema: input, OutputSchema: output, paging: d.paging, command: d.command, renamed: d.renamed,
		Call: func(ctx context.Context, arguments json.RawMessage) (any, error) {
			var in In
			if err := decode(d.name, input(), arguments, &in); err != nil {
				return nil, err
			}
			if err := d.admit(ctx, &in, arguments); err != nil {
				return nil, err
			}
			out, err := d.run(ctx, in)
			if err != nil {
				return nil, err
			}
			return out, nil
		},
		Summarize: func(w io.Writer, result any) error { return d.summarize(w, result.(Out)) },
	}
}

// admit completes the input, and asks the transport's guard about all that it would touch.
func (d definition[In, Out]) admit(ctx context.Context, in *In, arguments json.RawMessage) error {
	values := &settings.Values{}
	if d.takes != 0 {
		values = any(in).(interface{ values() *settings.Values }).values()
	}
	if err := readSettings(values, d.takes, arguments); err != nil {
		return err
	}
	if d.prepare != nil {
		if err := d.prepare(ctx, in); err != nil {
			return err
		}
	}
	needs := d.needs(*in)
	needs.addSettings(values, d.takes)
	return permit(ctx, needs)
}

// Names returns the tools' names, sorted.
func Names() []string { return slices.Sorted(maps.Keys(registry)) }

// All returns the tools, sorted by name.
func All() []Tool {
	var all []Tool
	for _, name := range Names() {
		all = append(all, registry[name])
	}
	return all
}

// Find returns the tool with this name.
func Find(name string) (Tool, bool) {
	tool, ok := registry[name]
	return tool, ok
}

// Refusal is the error of a call that was not attempted, for a reason that the caller can mend.
type Refusal struct {
	Reason string
	// Fix says what to do instead.
	Fix string
}

func (r *Refusal) Error() string { return r.Reason + "; " + r.Fix }
