package rebuild

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/mutants"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pages"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/record"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/vision"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// study is what is learned about one app, from its source and then from running it.
type study struct {
	state    *dossier.State
	repo     *source.Repo
	config   sandbox.Config
	login    pages.Login
	vision   *vision.Client
	staging  string
	files    []*syntax.File
	allText  string
	masker   secrets.Masker
	routes   []*derive.Route
	settings suite.Settings
	// configSecrets are the secret values of the configuration.
	configSecrets []string

	// denied is what the app was denied in all, and deniedWrites what it was while it was recorded.
	denied       sandbox.Denials
	deniedWrites []string
	pages        []*pages.Page
	skipped      map[string]string
	fallbacks    []Gap
	tests        []*scenario.Scenario
	unrunnable   map[string]string
	checked      mutants.Result
	checkTime    time.Duration
}

var notMutated = regexp.MustCompile(`^(public|static)/|(^|/)[^/]*\.config\.\w+$|(^|/)\.`)

func newStudy(ctx context.Context, state *dossier.State, config sandbox.Config, options Options) (*study, error) {
	s := &study{state: state, config: config, vision: vision.FromEnv(os.Getenv), skipped: map[string]string{}}
	var err error
	if s.login, err = pages.ReadLogin(options.StorageState); err != nil {
		return nil, err
	}
	if s.repo, err = source.Open(ctx, state.Root); err != nil {
		return nil, err
	}
	text, literals := s.readSource()
	s.configSecrets = secretsOf(config)
	s.masker, s.allText = secrets.NewMasker(slices.Concat(literals, s.configSecrets)), strings.ToLower(strings.Join(strings.Fields(text), " "))
	s.makeUpSecrets(text)
	s.shareSettings(text)
	for _, route := range state.Evidence.Routes {
		s.routes = append(s.routes, &derive.Route{
			Route: route, Inputs: inputs.Read(s.repo, route, s.settings.Env),
			Unpinned: slices.ContainsFunc(state.Cases, func(c dossier.Case) bool {
				return c.Decision == dossier.Bug && slices.Contains(c.Routes, route.Name())
			}),
		})
		if route.Framework == "next" {
			s.settings.Warm = append(s.settings.Warm, derive.Parameter.ReplaceAllString(route.Path, "1"))
		}
	}
	if s.settings.Warm = slices.Compact(s.settings.Warm); len(s.settings.Warm) > 0 {
		s.settings.Warm = append(s.settings.Warm, "/no-such-path")
	}
	return s, s.checkSettings()
}

func (s *study) manifest() *source.Package {
	return cmp.Or(s.repo.PackageOf("package.json"), &source.Package{})
}

// readSource parses the files to mutate, and returns the text of the source and the secrets in it.
func (s *study) readSource() (string, []string) {
	var text strings.Builder
	var known []string
	for _, name := range s.repo.Files {
		if source.IsTest(name) || !source.IsCode(name) && (!strings.HasSuffix(name, ".json") || strings.Contains(name, "lock")) {
			continue
		}
		content, _ := s.repo.Read(name)
		text.Write(content)
		file, err := s.repo.Parse(name)
		if !source.IsCode(name) || err != nil || file.ErrorLine != 0 {
			continue
		}
		if !notMutated.MatchString(name) {
			s.files = append(s.files, file)
		}
		file.Root.Walk(func(node *syntax.Node) bool {
			if secret, ok := secrets.At(node); ok && !strings.Contains(secret, " ") {
				known = append(known, secret)
			}
			return true
		})
	}
	return text.String(), known
}

// run derives, records and checks the tests. What it has found when it fails stays in the study.
func (s *study) run(ctx context.Context) error {
	app, err := sandbox.Open(ctx, s.state.Root, s.manifest(), s.config)
	if err != nil {
		return err
	}
	defer app.Close()
	defer func() { s.denied = app.Denied() }()
	app.Warm = s.settings.Warm
	progress.Report(ctx, "starting the app from a scratch copy")
	if err := app.Start(ctx); err != nil {
		return fmt.Errorf("the app did not start: %w", err)
	}
	s.pages = pages.Find(ctx, app.URL, s.routes, s.config.Pages, s.login)
	if s.login.File != "" && !slices.ContainsFunc(s.pages, func(page *pages.Page) bool { return page.StorageState != "" }) {
		return errLoginIgnored
	}
	if err := s.capturePages(ctx, app.URL); err != nil {
		return err
	}
	tests, err := derive.Explore(ctx, app, s.routes, func(literal string) bool { return secrets.Masker{}.Mask(literal) != literal })
	if err != nil {
		return err
	}
	for _, page := range s.pages {
		tests = append(tests, page.Test)
	}
	if err := record.Record(ctx, app, tests); err != nil {
		return err
	}
	s.deniedWrites = app.Denied().Writes
	if s.tests = s.expect(ctx, tests, app); len(s.tests) == 0 {
		return nil
	}
	progress.Report(ctx, "running %d tests against the original", len(s.tests))
	if s.unrunnable, err = suite.Confirm(ctx, app.URL, s.tests); err != nil {
		return err
	}
	start := time.Now()
	s.checked, err = mutants.Check(ctx, mutants.Subject{
		App: app, Files: s.files, IsHandler: s.isHandler, Reaches: s.reaches,
		Tests: slices.DeleteFunc(slices.Clone(s.tests), func(test *scenario.Scenario) bool { _, failed := s.unrunnable[test.Name]; return failed }),
	})
	s.checkTime = time.Since(start)
	return err
}

func (s *study) route(name string) *derive.Route {
	if at := slices.IndexFunc(s.routes, func(route *derive.Route) bool { return route.Name() == name }); at >= 0 {
		return s.routes[at]
	}
	return &derive.Route{Inputs: &inputs.Route{}}
}

// expect turns recordings into assertions, and returns the scenarios that are steady enough to be tests.
func (s *study) expect(ctx context.Context, tests []*scenario.Scenario, app *sandbox.Workspace) []*scenario.Scenario {
	facts := record.Facts{
		Now:      time.Now(),
		InSource: func(text string) bool { return strings.Contains(s.allText, strings.ToLower(text)) },
		Withheld: func(text string) bool { return s.masker.Mask(text) != text || strings.Contains(text, app.Scratch("")) },
		Unpinned: func(name string) bool { return s.route(name).Unpinned },
	}
	unsteady := record.Expect(tests, facts)
	for _, page := range s.pages {
		page.Classify(facts)
		s.askVision(ctx, page)
		page.Expect()
	}
	return slices.DeleteFunc(tests, func(test *scenario.Scenario) bool {
		if unsteady[test] != "" && !test.HeldOut {
			s.route(test.Route).Note("%q is not tested: %s.", test.Name, unsteady[test])
		}
		return unsteady[test] != ""
	})
}

func (s *study) isHandler(node *syntax.Node) bool {
	return slices.ContainsFunc(s.routes, func(route *derive.Route) bool {
		handler := route.Handler
		return handler != nil && handler.File == node.File.Path && handler.StartByte <= node.Start && handler.EndByte == node.End
	})
}

func (s *study) reaches(route string, node *syntax.Node) bool {
	within := func(file string, start, end int) bool {
		return file == node.File.Path && start <= node.Start && node.End <= end
	}
	found := s.route(route)
	return within(found.File, 0, node.End) && found.StartLine <= node.Line() && node.Line() <= found.EndLine ||
		slices.ContainsFunc(found.Inputs.Reached, func(reached *syntax.Node) bool { return within(reached.File.Path, reached.Start, reached.End) })
}

func (s *study) survivors() []Mutant {
	survivors := []Mutant{}
	for _, m := range s.checked.Mutants {
		if m.Outcome != mutants.Killed {
			code, _, _ := strings.Cut(m.Node.Text(), "\n")
			survivors = append(survivors, Mutant{m.Node.File.Path, m.Node.Line(), m.Kind, s.masker.Mask(code), s.masker.Mask(m.Becomes), string(m.Outcome)})
		}
	}
	return survivors
}
