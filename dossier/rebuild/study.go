package rebuild

import (
	"cmp"
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/routes"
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
	// configSecrets are the secret values of the configuration, and secrets those that a test may send.
	configSecrets []string
	secrets       []scenario.Secret
	source        *inputs.Source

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

// newStudy reads the app in dir. It ingests it again, since the source may have changed, and with it the routes and the cases.
func newStudy(ctx context.Context, dir string, options Options) (*study, error) {
	s := &study{vision: vision.FromEnv(os.Getenv), skipped: map[string]string{}}
	_, err := dossier.Load(dir)
	if err == nil {
		_, err = dossier.Ingest(ctx, dir)
	}
	if err == nil {
		s.state, err = dossier.Load(dir)
	}
	if err != nil {
		return nil, err
	}
	if len(s.state.Evidence.Routes) == 0 {
		return nil, errors.New("the evidence has no route, so there is nothing to specify; ingest the folder of one Express or Next.js app")
	}
	if s.config, err = sandbox.ReadConfig(s.state.Root); err != nil {
		return nil, err
	}
	if s.login, err = pages.ReadLogin(options.StorageState); err != nil {
		return nil, err
	}
	if s.repo, err = source.Open(ctx, s.state.Root); err != nil {
		return nil, err
	}
	text, literals, forRoutes := s.readSource()
	s.configSecrets, s.secrets = secretsOf(s.config)
	s.secrets = slices.DeleteFunc(s.secrets, func(secret scenario.Secret) bool { return slices.Contains(literals, secret.Value) })
	s.masker, s.allText = secrets.NewMasker(slices.Concat(literals, s.configSecrets)), strings.ToLower(strings.Join(strings.Fields(text), " "))
	s.shareSettings(text)
	s.source = inputs.NewSource(s.files, text+strings.Join(s.configSecrets, "\n"))
	s.readRoutes(routes.Find(ctx, s.repo, ".", forRoutes))
	return s, s.checkSettings()
}

func (s *study) readRoutes(found *routes.Found) {
	for _, evidence := range s.state.Evidence.Routes {
		var registration, functions []*syntax.Node
		if at := slices.IndexFunc(found.Routes, func(r routes.Route) bool { return r.Method == evidence.Method && r.Path == evidence.Path }); at >= 0 {
			route := found.Routes[at]
			functions = found.Reach(route)
			for _, code := range slices.Concat(route.Shared, route.Own, []routes.Code{route.Handler}) {
				registration, functions = append(registration, code.Use), append(functions, code.Node)
			}
		}
		isNil := func(node *syntax.Node) bool { return node == nil }
		s.routes = append(s.routes, &derive.Route{
			Route: evidence, Inputs: s.source.Read(evidence.Method, evidence.Path, slices.DeleteFunc(registration, isNil), slices.DeleteFunc(functions, isNil)),
			Unpinned: slices.ContainsFunc(s.state.Cases, func(c dossier.Case) bool { return c.Unpins() && slices.Contains(c.Routes, evidence.Name()) }),
		})
		if evidence.Framework == "next" {
			s.settings.Warm = append(s.settings.Warm, derive.Parameter.ReplaceAllString(evidence.Path, "1"))
		} else {
			s.settings.Ready = apiPrefix.FindString(evidence.Path) + "/no-such-path"
		}
	}
	if s.settings.Warm = slices.Compact(s.settings.Warm); len(s.settings.Warm) > 0 {
		s.settings.Warm = append(s.settings.Warm, "/no-such-path")
	}
}

func (s *study) manifest() *source.Package {
	return cmp.Or(s.repo.PackageOf("package.json"), &source.Package{})
}

// readSource parses the files to mutate, and returns the text of the source, the secrets in it, and what routes are found by.
func (s *study) readSource() (string, []string, map[string]routes.File) {
	forRoutes := map[string]routes.File{}
	var text strings.Builder
	var known []string
	for _, name := range s.repo.Files {
		if source.IsTest(name) || !source.IsCode(name) && (!strings.HasSuffix(name, ".json") && !strings.HasSuffix(name, ".prisma") || strings.Contains(name, "lock")) {
			continue
		}
		content, _ := s.repo.Read(name)
		text.Write(content)
		file, err := s.repo.Parse(name)
		if !source.IsCode(name) || err != nil {
			continue
		}
		forRoutes[name] = routes.File{Imports: file.Specifiers(), LooksLikeRoutes: routes.LooksLikeRoutes(file)}
		if file.ErrorLine == 0 && !notMutated.MatchString(name) {
			s.files = append(s.files, file)
		}
		file.Root.Walk(func(node *syntax.Node) bool {
			if secret, ok := secrets.At(node); ok && !strings.Contains(secret, " ") {
				known = append(known, secret)
			}
			return true
		})
	}
	return text.String(), known, forRoutes
}

func (s *study) open(ctx context.Context) (*sandbox.Workspace, error) {
	progress.Report(ctx, "starting the app from a scratch copy")
	app, err := sandbox.Open(ctx, s.state.Root, s.manifest(), s.config)
	if err == nil {
		app.Warm, app.Ready = s.settings.Warm, s.settings.Ready
	}
	return app, err
}

// run derives, records and checks the tests. What it has found when it fails stays in the study.
func (s *study) run(ctx context.Context) error {
	app, err := s.open(ctx)
	if err != nil {
		return err
	}
	defer app.Close()
	defer func() { s.denied = app.Denied() }()
	tests, err := s.watch(ctx, app, packagedWalks)
	if err != nil {
		return err
	}
	if err := s.raiseCases(tests); err != nil {
		return refusal{err}
	}
	if tests, err = s.withPages(ctx, app, s.withoutBugs(tests)); err != nil {
		return err
	}
	if err := record.Record(ctx, app, tests); err != nil {
		return err
	}
	s.deniedWrites = app.Denied().Writes
	if s.tests = s.expect(ctx, tests, s.facts(app.Scratch(""))); len(s.tests) == 0 {
		return nil
	}
	progress.Report(ctx, "running %d tests against the original", len(s.tests))
	sent := s.sentSecrets()
	if err := app.Hurry(false); err != nil {
		return err
	}
	if s.unrunnable, err = suite.Confirm(ctx, app.URL, s.tests, sent...); cmp.Or(err, app.Hurry(true)) != nil {
		return err
	}
	start := time.Now()
	s.checked, err = mutants.Check(ctx, mutants.Subject{
		App: app, Files: s.files, IsHandler: s.isHandler, Reaches: s.reaches, Secrets: sent,
		Tests: slices.DeleteFunc(slices.Clone(s.tests), func(test *scenario.Scenario) bool { _, failed := s.unrunnable[test.Name]; return failed }),
	})
	s.checkTime = time.Since(start)
	return err
}

const packagedWalks = 4

func (s *study) route(name string) *derive.Route {
	if at := slices.IndexFunc(s.routes, func(route *derive.Route) bool { return route.Name() == name }); at >= 0 {
		return s.routes[at]
	}
	return &derive.Route{Inputs: &inputs.Route{}}
}

// facts keep private, a path of this machine, out of the tests.
func (s *study) facts(private string) record.Facts {
	return record.Facts{
		Now:      time.Now(),
		InSource: func(text string) bool { return strings.Contains(s.allText, strings.ToLower(text)) },
		Withheld: func(text string) bool { return s.masker.Mask(text) != text || strings.Contains(text, private) },
		Unpinned: func(name string) bool { return s.route(name).Unpinned },
	}
}

// expect turns recordings into assertions, and returns the scenarios that are steady enough to be tests.
func (s *study) expect(ctx context.Context, tests []*scenario.Scenario, facts record.Facts) []*scenario.Scenario {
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
