package routes

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/source"
)

var (
	scriptWord = regexp.MustCompile(`[\w./@-]+`)
	scriptCall = regexp.MustCompile(`\b(?:npm run|(?:yarn|pnpm|bun)(?: run)?) +([\w:.-]+)`)
	runners    = strings.Fields("node nodemon ts-node ts-node-dev tsx babel-node bun forever")
)

// maxScriptDepth ends scripts that call one another.
const maxScriptDepth = 3

// startFiles returns the files that the package's start scripts and main field name.
func startFiles(repo *source.Repo, dir string) []string {
	pkg := cmp.Or(repo.PackageOf(path.Join(dir, "package.json")), &source.Package{})
	for _, command := range []string{pkg.Scripts["start"], pkg.Scripts["dev"], pkg.Scripts["serve"], pkg.Main} {
		// main is often stale, and dev may start a mock beside the app.
		if files := filesOf(repo, dir, pkg.Scripts, command, 0); len(files) > 0 {
			return files
		}
	}
	return nil
}

// filesOf returns the files that a command names, or else those of the script that it calls.
func filesOf(repo *source.Repo, dir string, scripts map[string]string, command string, depth int) []string {
	var files []string
	words := scriptWord.FindAllString(command, -1)
	for i, word := range words {
		// A bare word is a file only where a runner takes one, as in "node server".
		if !strings.ContainsAny(word, "./") && (i == 0 || !slices.Contains(runners, words[i-1])) {
			continue
		}
		// A script may name the compiled form of the file, in another folder or beside its source.
		_, compiled, _ := strings.Cut(path.Clean(word), "/")
		for _, guess := range []string{word, "src/" + compiled} {
			if file, ok := repo.ResolvePath(path.Join(dir, guess), ".ts"); ok && guess != "src/" && !source.IsTest(file) {
				files = append(files, file)
				break
			}
		}
	}
	// The last script that is called is the server; those before it prepare for it.
	if calls := scriptCall.FindAllStringSubmatch(command, -1); len(files) == 0 && len(calls) > 0 && depth < maxScriptDepth {
		return filesOf(repo, dir, scripts, scripts[calls[len(calls)-1][1]], depth+1)
	}
	return files
}
