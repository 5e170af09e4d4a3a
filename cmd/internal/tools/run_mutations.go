package tools

import (
	"context"
	"os"
	"path/filepath"

	"github.com/clonegate/clonegate/mutate"
	"github.com/clonegate/clonegate/reports/mutatereport"
)

type mutationsInput struct {
	Path   string   `json:"path" jsonschema:"a folder of the Go module"`
	Corpus string   `json:"corpus,omitempty" jsonschema:"the folder of entries, from path; by default mutations beside go.mod"`
	IDs    []string `json:"ids,omitempty" jsonschema:"run only these entries; leaving others out makes the verdict INCOMPLETE at best"`
}

func init() {
	register(definition[mutationsInput, *mutate.Report]{
		name: "run_mutations", title: "Put known bugs back",
		description: "Use this after changing a Go module's tests or code, to learn whether the tests still catch its known bugs. " +
			"It puts each bug of a corpus back through a compiler overlay and runs the test named for it. It edits no source, but the tests run with the server's rights. " +
			"SURVIVED and WRONG_TEST are gaps in the tests; any other status but CAUGHT means that the entry was not measured. " +
			"Next: strengthen the test or mend the entry, and call it again with those ids.",
		// A repo's tests can do anything.
		hints: Hints{Destructive: true, OpenWorld: true}, paging: withView,
		needs: mutationsNeeds,
		run: func(ctx context.Context, in mutationsInput) (*mutate.Report, error) {
			return mutate.Run(ctx, mutate.Options{Dir: in.Path, Corpus: in.Corpus, IDs: in.IDs})
		},
		summarize: mutatereport.Text,
	})
}

// mutationsNeeds covers the module's root, which may lie above the path that was given.
func mutationsNeeds(in mutationsInput) Needs {
	root := moduleRoot(in.Path)
	corpus := in.Corpus
	if corpus == "" {
		corpus = filepath.Join(root, "mutations")
	} else if !filepath.IsAbs(corpus) {
		corpus = filepath.Join(in.Path, corpus)
	}
	return Needs{RunsCode: true, Paths: []string{in.Path, root, corpus}}
}

// moduleRoot returns the nearest folder at or above dir that has a go.mod, or else dir.
func moduleRoot(dir string) string {
	for at, _ := nearestExisting(dir); ; at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, "go.mod")); err == nil {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}
