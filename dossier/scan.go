package dossier

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/clonegate/clonegate/dossier/internal/routes"
	"github.com/clonegate/clonegate/dossier/internal/signals"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/internal/syntax"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

// keptSourceBytes is how much source keeps its trees, which take about twenty times the room.
// The rest is parsed again if a route leads to it.
const keptSourceBytes = 12 << 20

// scannedFile is what one pass over a file gives.
type scannedFile struct {
	name     string
	problem  *Problem
	test     *TestFile
	routes   *routes.File
	findings signals.Findings
}

type scanResult struct {
	files     []scannedFile
	forRoutes map[string]routes.File
}

// scan parses every source file, on all processors.
func scan(ctx context.Context, repo *source.Repo) (*scanResult, error) {
	names := slices.DeleteFunc(slices.Clone(repo.Files), func(name string) bool { return !source.IsCode(name) })
	result := &scanResult{files: make([]scannedFile, len(names)), forRoutes: map[string]routes.File{}}
	var kept atomic.Int64
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		if running.Err() != nil {
			break
		}
		if i%200 == 0 {
			progress.Report(ctx, "reading file %d of %d", i+1, len(names))
		}
		group.Go(func() error {
			parse := repo.Parse
			if kept.Load() > keptSourceBytes || source.IsTest(name) {
				parse = repo.ParseUncached
			}
			file, err := parse(name)
			if errors.Is(err, syntax.ErrNoParser) {
				return err
			} else if err != nil {
				result.files[i] = scannedFile{name: name, problem: &Problem{File: name, Reason: err.Error()}}
				return nil
			}
			kept.Add(int64(len(file.Source)))
			result.files[i] = scanFile(repo, file)
			return nil
		})
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	for _, file := range result.files {
		if file.routes != nil {
			result.forRoutes[file.name] = *file.routes
		}
	}
	return result, nil
}

func scanFile(repo *source.Repo, file *syntax.File) scannedFile {
	scanned := scannedFile{name: file.Path}
	if file.ErrorLine > 0 {
		scanned.problem = &Problem{File: file.Path, Line: file.ErrorLine, Reason: "it does not parse here; the rest of it was still read"}
	}
	if source.IsTest(file.Path) {
		scanned.test = testIn(repo, file)
		return scanned
	}
	scanned.routes = &routes.File{Imports: file.Specifiers(), LooksLikeRoutes: routes.LooksLikeRoutes(file)}
	if !signals.IsForeign(file) {
		scanned.findings = signals.Read(file)
	}
	return scanned
}

func (s *scanResult) keepOnly(keep func(file string) bool) {
	s.files = slices.DeleteFunc(s.files, func(file scannedFile) bool { return !keep(file.name) })
	maps.DeleteFunc(s.forRoutes, func(name string, _ routes.File) bool { return !keep(name) })
}

// inBrowser returns the files that are client code, or that client code imports.
func (s *scanResult) inBrowser(repo *source.Repo) map[string]bool {
	sent, server := map[string]bool{}, map[string]bool{}
	var queue []string
	for _, file := range s.files {
		if server[file.name] = file.findings.OnServer; file.findings.InBrowser {
			queue = append(queue, file.name)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !sent[name] && !server[name] {
			sent[name] = true
			for _, specifier := range s.forRoutes[name].Imports {
				if target, ok := repo.Resolve(name, specifier); ok {
					queue = append(queue, target)
				}
			}
		}
	}
	return sent
}

var testFrameworks = []string{"vitest", "node:test", "@jest/globals", "ava", "tap", "jest", "mocha", "jasmine", "@playwright/test", "cypress"}

// testIn returns nil for a file that only helps tests.
func testIn(repo *source.Repo, file *syntax.File) *TestFile {
	test, declares := &TestFile{File: file.Path}, source.IsTestCase(file.Path)
	file.Root.Walk(func(n *syntax.Node) bool {
		if !n.Is("call_expression") || len(n.Arguments()) < 2 {
			return true
		}
		callee := n.Field("function")
		for callee.Is("member_expression", "call_expression") && callee.Field("property").Text() != "describe" {
			callee = callee.Child(0)
		}
		if title := n.Arguments()[0]; title.Is("string", "template_string") && slices.Contains([]string{"it", "test", "specify"}, callee.Text()) {
			test.Titles, declares = append(test.Titles, title.Key()), true
		}
		return true
	})
	if !declares {
		return nil
	}
	imports := file.Specifiers()
	for _, uses := range []func(string) bool{func(name string) bool { return slices.Contains(imports, name) }, repo.PackageOf(file.Path).Uses} {
		for _, name := range testFrameworks {
			if test.Framework == "" && uses(name) {
				test.Framework = name
			}
		}
	}
	return test
}
