package dossier

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/routes"
	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// gatherer turns findings into evidence. All text from the repo passes through its mask.
type gatherer struct {
	repo    *source.Repo
	scanned *scanResult
	found   *routes.Found
	masker  secrets.Masker
}

func gather(repo *source.Repo, scanned *scanResult, found *routes.Found) Evidence {
	var values []string
	for _, file := range scanned.files {
		values = append(values, file.findings.Secrets...)
	}
	g := &gatherer{repo, scanned, found, secrets.NewMasker(values)}
	e := Evidence{
		Frameworks: []string{}, Routes: []Route{}, Unresolved: []Problem{}, Unparsed: []Problem{}, ExistingTests: []TestFile{},
		Mounts: slices.Compact(slices.Sorted(slices.Values(found.Static))), Package: g.packageInfo(), BuildConfig: g.buildConfig(),
	}
	for _, from := range found.Routes {
		route := g.route(from)
		if e.Routes = append(e.Routes, route); !slices.Contains(e.Frameworks, route.Framework) {
			e.Frameworks = append(e.Frameworks, route.Framework)
		}
	}
	for _, problem := range found.Problems {
		line, _, _ := strings.Cut(g.excerpt(problem.At), "\n")
		e.Unresolved = append(e.Unresolved, Problem{problem.At.File.Path, problem.At.Line(), line, problem.Reason})
	}
	e.Unresolved = slices.CompactFunc(e.Unresolved, func(a, b Problem) bool { return a.File == b.File && a.Line == b.Line && a.Reason == b.Reason })
	for _, dir := range repo.Unlisted {
		e.Unparsed = append(e.Unparsed, Problem{File: dir, Reason: "this folder could not be listed"})
	}
	for _, pkg := range repo.Packages() {
		if pkg.Err != nil {
			e.Unparsed = append(e.Unparsed, Problem{File: path.Join(pkg.Dir, "package.json"), Reason: g.masker.Mask(pkg.Err.Error())})
		}
	}
	for _, name := range []string{"tsconfig.json", "jsconfig.json"} {
		if err := repo.ReadJSON(name, new(any)); err != nil && repo.Has(name) {
			e.Unparsed = append(e.Unparsed, Problem{File: name, Reason: g.masker.Mask(err.Error())})
		}
	}
	for _, file := range scanned.files {
		if file.problem != nil {
			e.Unparsed = append(e.Unparsed, *file.problem)
		}
		if file.test != nil {
			for i, title := range file.test.Titles {
				file.test.Titles[i] = g.masker.Mask(title)
			}
			e.ExistingTests = append(e.ExistingTests, *file.test)
		}
	}
	e.Signals = g.signals()
	e.Twins = g.twins(e.Signals)
	return e
}

var rendersPage = regexp.MustCompile(`\b(res|response)\b(\s*\.status\([^)]*\))?\s*\.(render\(|sendFile\([^;]*\.html?['"` + "`])")

func (g *gatherer) route(from routes.Route) Route {
	route := Route{
		Method: from.Method, Path: from.Path, Kind: KindAPI, Framework: "express", Regexp: from.IsRegexp,
		File: from.File, StartLine: from.Line(), EndLine: from.Line(),
		Middleware: g.spans(slices.Concat(from.Shared, from.Own)), ErrorHandlers: g.spans(from.ErrorHandlers), Fallbacks: g.spans(from.Fallbacks),
	}
	if len(from.Conditions) > 0 {
		route.Condition = clip(g.masker.Mask(strings.Join(from.Conditions, " && ")), 300)
	}
	if from.At != nil {
		route.EndLine = from.At.EndLine()
	}
	if from.Declared != from.Path {
		route.Declared = from.Declared
	}
	if from.Handler.Name != "" {
		route.Handler = &g.spans([]routes.Code{from.Handler})[0]
	}
	if from.IsNext {
		route.Framework = "next"
	}
	if body := from.Handler.Node; from.IsPage || !from.IsNext && from.Method == "GET" && body != nil && isPageHandler(body.File.Source[body.Start:body.End]) {
		route.Kind = KindPage
	}
	return route
}

func isPageHandler(code []byte) bool {
	return (bytes.Contains(code, []byte(".render(")) || bytes.Contains(code, []byte(".sendFile("))) && rendersPage.Match(code)
}

func (g *gatherer) spans(codes []routes.Code) []Span {
	var spans []Span
	for _, code := range codes {
		span := Span{Name: code.Name, Module: code.Module}
		if n := code.Node; n != nil {
			span.File, span.StartByte, span.EndByte, span.StartLine, span.EndLine = n.File.Path, n.Start, n.End, n.Line(), n.EndLine()
		}
		if use := code.Use; use != nil && use != code.Node {
			span.Use = &Use{use.File.Path, use.Start, use.End}
		}
		spans = append(spans, span)
	}
	return spans
}

const excerptLines = 8

// excerpt masks before it shortens, since half a secret would no longer be recognised.
func (g *gatherer) excerpt(n *syntax.Node) string {
	text := n.Text()
	if len(text) > 4096 {
		text = text[:strings.LastIndexAny(text[:4096], "\n ,;")+1]
	}
	before := n.File.Source[max(0, n.Start-80):n.Start]
	indent := string(before[bytes.LastIndexByte(before, '\n')+1:])
	lines := strings.Split(strings.TrimSpace(g.masker.Mask(text)), "\n")
	if len(lines) > excerptLines {
		lines = append(lines[:excerptLines-1], "…")
	}
	for i, line := range lines {
		lines[i] = clip(strings.TrimRight(strings.TrimPrefix(line, indent), "\r"), 160)
	}
	return strings.Join(lines, "\n")
}

func clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

func (g *gatherer) packageInfo() *Package {
	pkg := g.repo.PackageOf("package.json")
	if pkg == nil || pkg.Err != nil {
		return nil
	}
	masked := func(table map[string]string) map[string]string {
		out := map[string]string{}
		for name, value := range table {
			out[name] = secrets.NewMasker(secrets.InCommand(value)).Mask(value)
		}
		return out
	}
	return &Package{
		Name: pkg.Name, Type: pkg.Type, Main: pkg.Main, PackageManager: pkg.PackageManager, Engines: pkg.Engines,
		Scripts: masked(pkg.Scripts), Dependencies: masked(pkg.Dependencies), DevDependencies: masked(pkg.DevDependencies),
	}
}

var (
	configFile     = regexp.MustCompile(`^(tailwind|vite|next)\.config\.[cm]?[jt]s$`)
	importTailwind = regexp.MustCompile(`@import\s+["']tailwindcss["']`)
	themeBlock     = regexp.MustCompile(`@theme[^{]*\{[^}]*`)
	themeVariable  = regexp.MustCompile(`(--[\w-]+)\s*:\s*([^;]+);`)
)

func (g *gatherer) buildConfig() []BuildConfig {
	configs := []BuildConfig{}
	clean := func(key, text string) string {
		if secrets.IsName(key) {
			return secrets.Masked
		}
		return clip(g.masker.Mask(text), 400)
	}
	for _, name := range g.repo.Files {
		if _, inApp := g.scanned.forRoutes[name]; inApp && strings.Contains(name, ".config.") {
			if tool := configFile.FindStringSubmatch(path.Base(name)); tool != nil {
				config := BuildConfig{Tool: tool[1], File: name}
				if settings := g.found.Machine.Settings(name); settings != nil {
					config.Settings, _ = g.found.Machine.Export(settings, clean).(map[string]any)
				}
				configs = append(configs, config)
			}
		}
		// Tailwind 4 is configured in CSS.
		if path.Ext(name) != ".css" || g.repo.AppOf(name) != "." {
			continue
		}
		if css, _ := g.repo.Read(name); importTailwind.Match(css) {
			theme := map[string]any{}
			for _, variable := range themeVariable.FindAllSubmatch(bytes.Join(themeBlock.FindAll(css, -1), nil), -1) {
				theme[string(variable[1])] = clean("", string(variable[2]))
			}
			configs = append(configs, BuildConfig{Tool: "tailwind", File: name, Settings: map[string]any{"theme": theme}})
		}
	}
	slices.SortStableFunc(configs, func(a, b BuildConfig) int { return cmp.Compare(a.Tool, b.Tool) })
	return configs
}
