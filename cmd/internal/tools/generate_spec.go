package tools

import (
	"context"
	"os"

	"github.com/clonegate/clonegate/cmd/internal/dossiertext"
	"github.com/clonegate/clonegate/dossier/rebuild"
	"github.com/clonegate/clonegate/internal/settings"
)

// GenerateInput is the input of generate_spec.
type GenerateInput struct {
	RepoPath             string `json:"repoPath" jsonschema:"the folder that was ingested, with its dependencies installed"`
	AuthStorageStatePath string `json:"authStorageStatePath,omitempty" jsonschema:"a Playwright storage state, to reach pages behind a login"`
}

func init() {
	register(definition[GenerateInput, *rebuild.Result]{
		name: "generate_spec", title: "Write a rebuild package",
		description: "Use this once get_case_queue has no open case. It runs the app from a scratch copy on loopback, records tests from it, " +
			"keeps those that notice broken code, and writes a locked package to <repoPath>-rebuild, which must not exist. It can take minutes. " +
			"Read complete, unproven and warning: while a route was never seen to succeed, or a list was only seen empty, no rebuild can pass. " +
			"If the running app raises new cases, it writes nothing: answer them and call it again. Next: seal_package, and a new top-level agent as kickoff-prompt.txt says.",
		hints: Hints{Destructive: true, OpenWorld: true}, paging: withView, renamed: map[string]string{settings.StorageState.Key: "authStorageStatePath"},
		needs: func(in GenerateInput) Needs {
			needs := repoNeeds(in.RepoPath)
			needs.Paths, needs.RunsCode = append(needs.Paths, rebuild.OutputDir(in.RepoPath)), true
			if in.AuthStorageStatePath != "" {
				needs.Paths = append(needs.Paths, in.AuthStorageStatePath)
			}
			return needs
		},
		run: GenerateSpec, summarize: dossiertext.Rebuild,
	})
}

// GenerateSpec is generate_spec. The package's hooks will run this very program.
func GenerateSpec(ctx context.Context, in GenerateInput) (*rebuild.Result, error) {
	program, _ := os.Executable()
	return rebuild.Generate(ctx, in.RepoPath, rebuild.Options{StorageState: in.AuthStorageStatePath, Program: program})
}
