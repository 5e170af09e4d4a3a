package tools

import (
	"context"
	"fmt"
	"io"

	"github.com/clonegate/clonegate/cmd/internal/dossiertext"
	"github.com/clonegate/clonegate/dossier/rebuild"
)

// SealInput is the input of seal_package.
type SealInput struct {
	Path string `json:"path" jsonschema:"the package that generate_spec wrote"`
}

// SealResult is the result of seal_package.
type SealResult struct {
	SealedDir string `json:"sealedDir" jsonschema:"the folder beside the package that now holds its held-out tests"`
}

type verifyInput struct {
	Path string `json:"path" jsonschema:"the package, with the rebuild in it and its dependencies installed"`
	URL  string `json:"url,omitempty" jsonschema:"a rebuild that is running already; the tests create and delete data in it"`
}

func packageNeeds(path string) Needs { return Needs{Paths: []string{path, rebuild.SealedDir(path)}} }

func init() {
	register(definition[SealInput, SealResult]{
		name: "seal_package", title: "Seal a rebuild package", command: "clonegate dossier seal",
		description: "Use this after generate_spec, before anyone builds in the package. It moves the held-out tests and a copy of the list of locks " +
			"to <path>.held-out, out of the builder's reach. Next: the rebuild, as kickoff-prompt.txt says, and then verify_rebuild.",
		hints: Hints{Destructive: true},
		needs: func(in SealInput) Needs { return packageNeeds(in.Path) },
		run:   SealPackage, summarize: SummarizeSeal,
	})
	register(definition[verifyInput, *rebuild.Verification]{
		name: "verify_rebuild", title: "Judge a rebuild", command: "clonegate dossier verify",
		description: "Use this when a rebuild passes its visible tests. It checks the locks, starts the rebuild from a scratch copy, and runs the visible " +
			"and held-out tests and the page gates. Only the verdict PASS is a pass: failed says what to mend, and unproven what could not be shown. " +
			"Do not hand the inputs of a held-out test to the builder.",
		hints: Hints{Destructive: true, OpenWorld: true}, paging: withView,
		needs: func(in verifyInput) Needs {
			needs := packageNeeds(in.Path)
			// The tests are the package's own code, and go to the URL wherever it leads.
			needs.RunsCode, needs.PrivateNetwork = true, in.URL != ""
			return needs
		},
		run: func(ctx context.Context, in verifyInput) (*rebuild.Verification, error) {
			return rebuild.Verify(ctx, in.Path, rebuild.VerifyOptions{URL: in.URL})
		},
		summarize: dossiertext.Verification,
	})
}

// SealPackage is seal_package.
func SealPackage(_ context.Context, in SealInput) (SealResult, error) {
	sealed, err := rebuild.Seal(in.Path)
	return SealResult{sealed}, err
}

// SummarizeSeal writes the result of seal_package for people.
func SummarizeSeal(w io.Writer, result SealResult) error {
	_, err := fmt.Fprintf(w, "Sealed in %q, where clonegate dossier verify will look.\n", result.SealedDir)
	return err
}
