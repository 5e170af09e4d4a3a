package repospec

import (
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild"
	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/fixtures"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/cli"
	"github.com/clonegate/clonegate/internal/command"
	"github.com/clonegate/clonegate/internal/doctor"
	"github.com/clonegate/clonegate/internal/identity"
	"github.com/clonegate/clonegate/internal/mutatecli"
	"github.com/clonegate/clonegate/internal/render"
	"github.com/clonegate/clonegate/internal/suite"
	"github.com/clonegate/clonegate/internal/tools"
	"github.com/clonegate/clonegate/mutate"
	"github.com/clonegate/clonegate/replay"
)

func commandLines() (lines []string) {
	var walk func(*cobra.Command)
	walk = func(cmd *cobra.Command) {
		name := "command " + cmd.CommandPath()
		lines = append(lines, name)
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			lines = append(lines, name+" --"+flag.Name+" "+flag.Value.Type())
			if flag.Shorthand != "" {
				lines = append(lines, name+" -"+flag.Shorthand+" is --"+flag.Name)
			}
		})
		for _, sub := range cmd.Commands() {
			walk(sub)
		}
	}
	for _, program := range []*cobra.Command{cli.Root(), mutatecli.Root()} {
		// Running it adds the flags that every command has.
		command.Run(program, []string{"--help"}, io.Discard, io.Discard)
		walk(program)
	}
	return lines
}

func toolLines() (lines []string) {
	for _, tool := range tools.All() {
		name, input := "tool "+tool.Name, tool.InputSchema()
		// They share a line, because one more required argument breaks a caller too.
		lines = append(lines, name+" requires "+strings.Join(slices.Sorted(slices.Values(input.Required)), ", "))
		lines = slices.Concat(lines, keyLines(name+" takes ", input), keyLines(name+" gives ", tool.OutputSchema()))
	}
	return lines
}

// resultLines lists the keys of what each command prints with --json.
func resultLines() (lines []string) {
	for name, schemaOf := range map[string]func(*jsonschema.ForOptions) (*jsonschema.Schema, error){
		"capture": jsonschema.For[capture.Result], "replay": jsonschema.For[replay.Result], "extract": jsonschema.For[extract.Graph],
		"import": jsonschema.For[archive.ImportResult], "inspect": jsonschema.For[archive.Inspection],
		"gate": jsonschema.For[gate.Report], "gate --config": jsonschema.For[config.Report], "suite": jsonschema.For[suite.Result],
		"demo": jsonschema.For[render.Demo], "doctor": jsonschema.For[doctor.Report], "fixtures": jsonschema.For[fixtures.Sites],
		"metamorphic":    jsonschema.For[identity.Robustness],
		"dossier ingest": jsonschema.For[dossier.IngestResult], "dossier crawl": jsonschema.For[dossier.CrawlResult],
		"dossier routes": jsonschema.For[[]dossier.Route], "dossier cases": jsonschema.For[dossier.Queue],
		"dossier flag": jsonschema.For[dossier.FlagResult], "dossier resolve": jsonschema.For[dossier.Case],
		"dossier generate": jsonschema.For[rebuild.Result], "dossier verify": jsonschema.For[rebuild.Verification],
		"mutate": jsonschema.For[mutate.Report], "mutate list": jsonschema.For[[]mutate.Entry],
		"mutate show": jsonschema.For[mutate.Preview], "mutate record": jsonschema.For[mutate.Recording],
	} {
		options := &jsonschema.ForOptions{}
		if name != "gate" {
			// A gate's report is listed once, and not again inside the results that hold one.
			options.TypeSchemas = map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[gate.Report](): {Type: "object"}}
		}
		lines = append(lines, keyLines("json "+name+" ", must(schemaOf(options)))...)
	}
	return lines
}

// keyLines gives the path and type of every key in schema.
func keyLines(path string, schema *jsonschema.Schema) (lines []string) {
	if schema.Items != nil {
		return keyLines(path+"[]", schema.Items)
	}
	for key, value := range schema.Properties {
		kinds := slices.DeleteFunc(append([]string{value.Type}, value.Types...), func(kind string) bool { return kind == "" || kind == "null" })
		lines = append(lines, strings.TrimSpace(path+"."+key+" "+strings.Join(kinds, "|")))
		lines = append(lines, keyLines(path+"."+key, value)...)
	}
	return lines
}
