package tools

import (
	"errors"
	"regexp"
)

// argumentOfFlag names the argument that does what a flag of the command line does.
var argumentOfFlag = map[string]string{
	"--against": "against", "--allow-private-network": "allowPrivateNetwork", "--block-host": "blockHosts", "--compare": "compare",
	"--corpus": "corpus", "--keep-cookie": "keepCookies", "--like": "like", "--max-time": "maxSeconds",
	"--measure-perturbation": "measurePerturbation", "--only-host": "onlyHosts", "--out": "outDir", "--passes": "passes",
	"--restore-timing": "restoreTiming", "--storage-state": "authStorageStatePath", "--volatile-query-key": "volatileQueryKeys",
}

var flagPattern = regexp.MustCompile(`\B--[a-z][a-z-]*`)

// flagsAsArguments rewrites the libraries' advice, which speaks of flags, for a caller who has only this tool's arguments.
func flagsAsArguments(tool Tool, text string) string {
	return flagPattern.ReplaceAllStringFunc(text, func(flag string) string {
		if name := argumentOfFlag[flag]; tool.InputSchema().Properties[name] != nil {
			return name
		}
		return flag
	})
}

// inToolWords leaves a refusal as it is, because the flags that one names are the server's.
func inToolWords(tool Tool, err error) error {
	if _, refused := errors.AsType[*Refusal](err); refused {
		return err
	}
	return errors.New(flagsAsArguments(tool, err.Error()))
}
