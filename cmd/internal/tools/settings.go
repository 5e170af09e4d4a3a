package tools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

// withSettings is embedded in the input of a tool whose definition takes a command's settings.
type withSettings struct{ given settings.Values }

func (w *withSettings) values() *settings.Values { return &w.given }

// addSettings gives schema an argument for each setting that command takes.
func addSettings(schema *jsonschema.Schema, command settings.Command) {
	for _, s := range settings.In(command, settings.AsArgument) {
		property := &jsonschema.Schema{Type: s.Type, Description: strings.ReplaceAll(s.Describe(command), "`", "")}
		if s.Items != "" {
			property.Items = &jsonschema.Schema{Type: s.Items}
		}
		for _, choice := range s.Choices {
			property.Enum = append(property.Enum, choice)
		}
		if s.Most > 0 {
			property.Minimum, property.Maximum = &s.Least, &s.Most
		}
		addProperties(schema, &jsonschema.Schema{PropertyOrder: []string{s.Argument}, Properties: map[string]*jsonschema.Schema{s.Argument: property}})
	}
}

// readSettings takes arguments that decode has accepted.
func readSettings(v *settings.Values, command settings.Command, arguments json.RawMessage) error {
	var given map[string]any
	_ = json.Unmarshal(arguments, &given)
	for _, s := range settings.In(command, settings.AsArgument) {
		if given[s.Argument] == nil {
			continue
		}
		from := yamlfile.Of(s, given[s.Argument])
		s.ReadArgument(v, from)
		if from.Err() != nil {
			return from.Err()
		}
	}
	return nil
}

// addSettings covers a config's settings as well as the arguments, so that a file can ask for no more than a call can.
func (n *Needs) addSettings(v *settings.Values, command settings.Command) {
	var taken settings.Values
	taken.Apply(v.For(command)...)
	n.Paths = append(n.Paths, taken.Paths()...)
	n.PrivateNetwork = n.PrivateNetwork || taken.AllowPrivateNetwork
	n.RunsCode = n.RunsCode || taken.RunsCode()
}

// loadConfig reads a file only if the call may. With no path, it gives an empty one.
func loadConfig(ctx context.Context, path string) (*config.File, error) {
	if path == "" {
		return &config.File{}, nil
	}
	if err := permit(ctx, Needs{Paths: []string{path}}); err != nil {
		return nil, err
	}
	return config.Load(path)
}

// terms name an argument for a flag, and a tool for a command.
func (t Tool) terms() wording.Terms {
	return wording.Terms{
		Setting: func(key string, values []string) string {
			if name, renamed := t.renamed[key]; renamed {
				return wording.AsKey(name, values)
			}
			if !settings.Has(key) && !slices.ContainsFunc(All(), func(tool Tool) bool { return tool.InputSchema().Properties[key] != nil }) {
				return "the command line's " + key
			}
			return settings.ArgumentTerms.Setting(key, values)
		},
		Command: func(line string) string {
			for _, tool := range registry {
				if tool.command != "" && strings.HasPrefix(line+" ", tool.command+" ") {
					return tool.Name
				}
			}
			return "the command `" + line + "`"
		},
	}
}
