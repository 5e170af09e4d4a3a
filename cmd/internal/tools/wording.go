package tools

import (
	"errors"
	"regexp"
	"strings"
)

// argumentOfFlag names the argument that does what a flag of the command line does.
var argumentOfFlag = map[string]string{
	"--against": "against", "--allow-private-network": "allowPrivateNetwork", "--block-host": "blockHosts", "--compare": "compare",
	"--corpus": "corpus", "--keep-cookie": "keepCookies", "--like": "like", "--max-time": "maxSeconds",
	"--measure-perturbation": "measurePerturbation", "--only-host": "onlyHosts", "--out": "outDir", "--passes": "passes",
	"--restore-timing": "restoreTiming", "--storage-state": "authStorageStatePath", "--volatile-query-key": "volatileQueryKeys",
}

// flagPattern asks for a space, so that it leaves a page's var(--out) alone.
var flagPattern = regexp.MustCompile(`(^| )--[a-z][a-z-]*`)

var toolsForCommands = strings.NewReplacer(
	" (in Go, AllowPrivateNetwork)", "",
	"`clonegate dossier cases`", "get_case_queue",
	"`clonegate dossier resolve REPO ID intentional|bug`", "resolve_case",
	"`clonegate dossier cases --interactive`", "get_case_queue with interactive",
	"clonegate inspect --json", "inspect_archive",
	"which --json lists", "which the structured result lists",
)

// flagsAsArguments rewrites the libraries' advice, which speaks of flags, for a caller who has only this tool's arguments.
func flagsAsArguments(tool Tool, text string) string {
	return flagPattern.ReplaceAllStringFunc(toolsForCommands.Replace(text), func(match string) string {
		flag := strings.TrimSpace(match)
		if name := argumentOfFlag[flag]; tool.InputSchema().Properties[name] != nil {
			return strings.TrimSuffix(match, flag) + name
		}
		return match
	})
}

// inToolWords leaves a refusal as it is, because the flags that one names are the server's.
func inToolWords(tool Tool, err error) error {
	if _, refused := errors.AsType[*Refusal](err); refused {
		return err
	}
	return errors.New(flagsAsArguments(tool, err.Error()))
}
