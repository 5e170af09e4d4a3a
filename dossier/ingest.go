package dossier

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"github.com/clonegate/clonegate/dossier/internal/routes"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// maxListed bounds each list in a result. The stored evidence has them whole.
const maxListed = 20

// IngestResult sums up what [Ingest] found.
type IngestResult struct {
	Routes        int           `json:"routes" jsonschema:"how many routes were found"`
	ExistingTests int           `json:"existingTests" jsonschema:"how many test files the app has"`
	Signals       int           `json:"signals" jsonschema:"how many intent comments, markers and smells were found"`
	OpenCases     int           `json:"openCases" jsonschema:"how many cases wait for a person"`
	Frameworks    []string      `json:"frameworks"`
	BuildConfig   []BuildConfig `json:"buildConfig" jsonschema:"the configuration files; their settings are in savedTo"`
	SavedTo       string        `json:"savedTo" jsonschema:"the file that holds the whole evidence"`

	UnresolvedCount int       `json:"unresolvedCount"`
	Unresolved      []Problem `json:"unresolved,omitempty" jsonschema:"the first 20 places whose routes cannot be known without running the app"`
	UnparsedCount   int       `json:"unparsedCount"`
	Unparsed        []Problem `json:"unparsed,omitempty" jsonschema:"the first 20 files that could not be read in full"`
	// ChangedDecisions are the ids of answered cases whose evidence is no longer what the person saw.
	ChangedDecisions []string `json:"changedDecisions,omitempty" jsonschema:"answered cases whose evidence has changed since"`

	MonorepoHint *MonorepoHint `json:"monorepoHint,omitempty"`
	// Warning says why there are no routes.
	Warning string `json:"warning,omitempty"`
}

// MonorepoHint names the apps below a folder that has no routes of its own.
type MonorepoHint struct {
	Message string `json:"message"`
	// Candidates are the folders, from the repo's root, in which routes were found.
	Candidates []string `json:"candidates"`
}

// Ingest reads the app at dir, and saves its evidence and cases in dir/.dossier.
// People's answers, flagged bugs, observations and the last crawl are kept.
func Ingest(ctx context.Context, dir string) (*IngestResult, error) {
	progress.Report(ctx, "listing files")
	repo, err := source.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	// A damaged dossier is refused before the work, not after it.
	if _, err := read(repo.Root); err != nil {
		return nil, err
	}
	scanned, err := scan(ctx, repo)
	if err != nil {
		return nil, err
	}
	progress.Report(ctx, "following routes")
	found := routes.Find(ctx, repo, ".", scanned.forRoutes)
	var hint *MonorepoHint
	if len(found.Routes) == 0 {
		hint = monorepoHint(ctx, repo, scanned)
	}
	if hint != nil {
		scanned.keepOnly(func(file string) bool { return repo.AppOf(file) == "." })
	}
	evidence := gather(repo, scanned, found)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	state, err := update(repo.Root, func(state *State) error {
		evidence.Site, evidence.Observations = state.Evidence.Site, state.Evidence.Observations
		state.Evidence = evidence
		return nil
	})
	if err != nil {
		return nil, err
	}
	return summarize(state, hint), nil
}

func monorepoHint(ctx context.Context, repo *source.Repo, scanned *scanResult) *MonorepoHint {
	hint := &MonorepoHint{Message: "This folder has no routes of its own, but holds apps that do. Ingest the one that you mean."}
	for _, app := range repo.Apps() {
		progress.Report(ctx, "looking for routes in %s", app)
		if !source.IsTest(path.Join(app, "index.js")) && len(routes.Find(ctx, repo, app, scanned.forRoutes).Routes) > 0 {
			hint.Candidates = append(hint.Candidates, app)
		}
	}
	if hint.Candidates == nil {
		return nil
	}
	return hint
}

func summarize(state *State, hint *MonorepoHint) *IngestResult {
	e := state.Evidence
	result := &IngestResult{
		Routes: len(e.Routes), ExistingTests: len(e.ExistingTests), Signals: len(e.Signals), OpenCases: len(state.Open()),
		Frameworks: e.Frameworks, BuildConfig: slices.Clone(e.BuildConfig), SavedTo: state.path(evidenceFile), MonorepoHint: hint,
		UnresolvedCount: len(e.Unresolved), Unresolved: e.Unresolved[:min(maxListed, len(e.Unresolved))],
		UnparsedCount: len(e.Unparsed), Unparsed: e.Unparsed[:min(maxListed, len(e.Unparsed))],
	}
	for i := range result.BuildConfig {
		result.BuildConfig[i].Settings = nil
	}
	for _, c := range state.Cases {
		if c.EvidenceChanged {
			result.ChangedDecisions = append(result.ChangedDecisions, c.ID)
		}
	}
	if result.Routes == 0 && hint == nil {
		result.Warning = "No routes were found in " + filepath.Base(state.Root) + ". The frameworks understood are Express and Next.js " +
			"(App Router and pages). Give the folder that holds the app's package.json, and check that .gitignore does not hide its source."
	}
	return result
}
