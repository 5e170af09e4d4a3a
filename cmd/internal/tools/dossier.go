package tools

import (
	"context"
	"path/filepath"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/clonegate/clonegate/cmd/internal/dossiertext"
	"github.com/clonegate/clonegate/dossier"
)

// IngestInput is the input of ingest_repo.
type IngestInput struct {
	Path        string `json:"path" jsonschema:"the folder that holds the app's package.json"`
	Interactive bool   `json:"interactive,omitempty" jsonschema:"in a monorepo, ask the person which app is meant"`
}

type flagInput struct {
	RepoPath    string `json:"repoPath" jsonschema:"the folder that was ingested"`
	Description string `json:"description" jsonschema:"the person's own words: what is wrong and where, best with the route's path"`
}

type resolveInput struct {
	RepoPath string           `json:"repoPath" jsonschema:"the folder that was ingested"`
	ID       string           `json:"id" jsonschema:"the case's id, from get_case_queue"`
	Decision dossier.Decision `json:"decision" jsonschema:"intentional keeps the behaviour in the rebuild; bug does not"`
	Note     string           `json:"note,omitempty" jsonschema:"why, or what should happen instead; it goes into the spec"`
}

func repoNeeds(repo string) Needs {
	return Needs{Paths: []string{repo, filepath.Join(repo, ".dossier")}}
}

func init() {
	register(definition[IngestInput, *dossier.IngestResult]{
		name: "ingest_repo", command: "clonegate dossier ingest", title: "Read an app's repo",
		description: "Use this first when an Express or Next.js app is to be rebuilt, and again after its source changes. " +
			"It reads routes, build configuration, tests, comments and smells without running anything, and saves them in <path>/.dossier. " +
			"Earlier answers are kept. If the result has monorepoHint, call it again on one of the candidates. " +
			"Next: crawl_site if the app is running, flag_known_bug for each bug that the person knows of, then get_case_queue.",
		hints: Hints{Idempotent: true},
		needs: func(in IngestInput) Needs { return repoNeeds(in.Path) },
		run:   IngestRepo, summarize: dossiertext.Ingest,
	})
	register(definition[flagInput, *dossier.FlagResult]{
		name: "flag_known_bug", title: "Flag a known bug",
		description: "Use this after ingest_repo when the person says that something in the app is a bug, so that the rebuild does not copy it. " +
			"It outranks comments and inference: the cases that it matches are decided as bugs, and if it matches none it opens its own. " +
			"Pass on the person's words, not your own guesses. Next: check matchedCases, correct a wrong match with resolve_case, then get_case_queue.",
		hints: Hints{Idempotent: true},
		needs: func(in flagInput) Needs { return repoNeeds(in.RepoPath) },
		run: func(_ context.Context, in flagInput) (*dossier.FlagResult, error) {
			return dossier.FlagBug(in.RepoPath, in.Description)
		},
		summarize: dossiertext.FlaggedBug,
	})
	register(definition[resolveInput, *dossier.Case]{
		name: "resolve_case", command: "clonegate dossier resolve", title: "Record a decision",
		description: "Use this to record the person's answer to a case from get_case_queue: is the behaviour intentional, or a bug? " +
			"It replaces any earlier status, answer and note. Ask the person; do not decide for them. " +
			"Next: the other open cases, then generate_spec once none is open.",
		hints: Hints{Destructive: true, Idempotent: true},
		refine: func(properties map[string]*jsonschema.Schema) {
			properties["decision"].Enum = []any{string(dossier.Intentional), string(dossier.Bug)}
		},
		needs: func(in resolveInput) Needs { return repoNeeds(in.RepoPath) },
		run: func(_ context.Context, in resolveInput) (*dossier.Case, error) {
			return dossier.Resolve(in.RepoPath, in.ID, in.Decision, in.Note)
		},
		summarize: dossiertext.Case,
	})
}

// IngestRepo is ingest_repo.
func IngestRepo(ctx context.Context, in IngestInput) (*dossier.IngestResult, error) {
	result, err := dossier.Ingest(ctx, in.Path)
	if err != nil || result.MonorepoHint == nil || !in.Interactive {
		return result, err
	}
	answer, answered := ask(ctx, Question{Key: "app", Message: "This folder holds several apps. Which one do you mean?", Choices: result.MonorepoHint.Candidates})
	if !answered {
		return result, ctx.Err()
	}
	app := filepath.Join(in.Path, filepath.FromSlash(answer.Choice))
	if err := permit(ctx, repoNeeds(app)); err != nil {
		return nil, err
	}
	return dossier.Ingest(ctx, app)
}
