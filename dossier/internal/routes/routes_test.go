package routes_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/tools/txtar"

	"github.com/clonegate/clonegate/dossier/internal/routes"
	"github.com/clonegate/clonegate/dossier/internal/signals"
	"github.com/clonegate/clonegate/dossier/internal/source"
)

func TestRoutes(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "routes")
}

var _ = DescribeTable("Pattern",
	func(path, matched, unmatched string) {
		pattern := routes.Pattern(path, path[1] == '^')
		Expect(pattern.MatchString(matched)).To(BeTrue())
		Expect(pattern.MatchString(unmatched)).To(BeFalse())
	},
	Entry(nil, "/a.b/:id", "/A.b/7/", "/axb/7"),
	Entry(nil, "/a/:id?", "/a", "/a/1/2"),
	Entry(nil, "/a{/:id}", "/a", "/ab"),
	Entry(nil, "/a/:rest*", "/a", "/ab"),
	Entry(nil, "/a/:rest+", "/a/b/c", "/a"),
	Entry(nil, "/a/*rest", "/a/b/c", "/a/"),
	Entry(nil, `/^\/v\d$/i`, "/v1", "/v12"),
)

// FuzzFind holds that no source, however broken, crashes or hangs the readers of its tree.
func FuzzFind(f *testing.F) {
	samples, _ := filepath.Glob("../../testdata/routes/*.txtar")
	for _, sample := range samples {
		archive, err := txtar.ParseFile(sample)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files[1:] {
			if len(file.Data) > 200 {
				f.Add(file.Data)
			}
		}
	}
	f.Add([]byte("// TODO: a\nconst PIN = '1234'; export default function A() { /* by design */ return pin === PIN }"))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, code []byte) {
		if err := os.WriteFile(filepath.Join(dir, "app.ts"), code, 0o666); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		repo, err := source.Open(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		file, err := repo.Parse("app.ts")
		if err != nil {
			return
		}
		for _, signal := range signals.Read(file).Signals {
			signal.InBrowser()
		}
		found := routes.Find(ctx, repo, ".", map[string]routes.File{"app.ts": {Imports: []string{"express"}, LooksLikeRoutes: true}})
		found.Shadowed()
		for _, route := range found.Routes {
			found.Reach(route)
			routes.Pattern(route.Path, route.IsRegexp)
			if route.Path == "" || route.Path[0] != '/' {
				t.Fatalf("the path %q does not start with a slash", route.Path)
			}
		}
	})
}
