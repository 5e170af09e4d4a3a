package source

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// neverSource are skipped at any depth.
var neverSource = []string{
	"node_modules", "bower_components", ".git", ".hg", ".svn", ".dossier", ".next", ".nuxt", ".turbo",
	".vercel", ".yarn", ".pnpm-store", ".cache", ".output", ".svelte-kit", ".serverless", ".nyc_output",
}

// buildOutput are skipped only at the top of a package or beside a src folder, since app/build/page.tsx is a page.
var buildOutput = []string{"dist", "build", "out", "coverage", "storybook-static"}

// walk lists dir. outputs are the folders that compilers are told to write.
func (r *Repo) walk(ctx context.Context, dir string, git *GitFiles, outputs []string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Join(r.Root, filepath.FromSlash(dir)))
	if err != nil {
		if dir == "." {
			return err
		}
		r.Unlisted = append(r.Unlisted, dir)
		return nil
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if has("tsconfig.json") {
		if out := r.readProject(path.Join(dir, "tsconfig.json"), 0).outDir; out != "" && out != dir {
			outputs = append(slices.Clip(outputs), out)
		}
	}
	if has("package.json") {
		outputs = slices.Concat(outputs, r.compiledInto(dir))
	}
	topOfPackage := dir == "." || has("package.json")
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case slices.Contains(neverSource, entry.Name()), entry.IsDir() && slices.Contains(outputs, name):
		case git.Ignores(name) && !r.isClosedFolder(name, entry):
		case entry.IsDir():
			if slices.Contains(buildOutput, entry.Name()) && (topOfPackage || has("src")) {
				continue
			}
			if err := r.walk(ctx, name, git, outputs); err != nil {
				return err
			}
		case entry.Type().IsRegular(), r.linksToOwnFile(name):
			if r.Files = append(r.Files, name); len(r.Files) > MaxFiles {
				return fmt.Errorf("%s holds more than %d files; give the folder of one app, or list what is not source in .gitignore", r.Root, MaxFiles)
			}
		}
	}
	return nil
}

// isClosedFolder finds a folder in which git lists nothing because it may not look, and which must be reported.
func (r *Repo) isClosedFolder(name string, entry fs.DirEntry) bool {
	if !entry.IsDir() {
		return false
	}
	folder, err := os.Open(filepath.Join(r.Root, filepath.FromSlash(name)))
	return err != nil || folder.Close() != nil
}

var outputFlag = regexp.MustCompile(`\b(?:babel|swc|sucrase|tsc|tsup|esbuild) (?:[^&|;]* )?(?:-d|--out-?[dD]ir)[ =]+["']?([\w.][\w./-]*)`)

// compiledInto returns the folders that the scripts of the package in dir tell a compiler to write.
func (r *Repo) compiledInto(dir string) (folders []string) {
	var pkg Package
	_ = r.ReadJSON(path.Join(dir, "package.json"), &pkg) // readPackages reports it
	for _, script := range pkg.Scripts {
		for _, found := range outputFlag.FindAllStringSubmatch(script, -1) {
			if out := path.Join(dir, found[1]); out != dir && out != path.Join(dir, "src") {
				folders = append(folders, out)
			}
		}
	}
	return folders
}

func (r *Repo) linksToOwnFile(name string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(r.Root, filepath.FromSlash(name)))
	if err != nil || !r.holds(target) {
		return false
	}
	info, err := os.Stat(target)
	return err == nil && info.Mode().IsRegular()
}

var (
	testSuffixes = []string{".test", ".spec", ".e2e", ".e2e-spec", ".cy", "_test", "-test", "_spec"}
	testFolders  = []string{"test", "tests", "spec", "specs", "e2e", "cypress", "playwright"}
	// A test folder inside one of these is part of a URL, as in app/test/page.tsx.
	routeFolders = []string{"app", "pages", "routes", "api", "controllers"}
)

// IsTest reports whether name, by the usual conventions, is a test or belongs to tests.
func IsTest(name string) bool {
	if IsTestCase(name) {
		return true
	}
	inRoutes := false
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(name)), "/") {
		if folder == "__tests__" || folder == "__mocks__" || folder == "__fixtures__" || !inRoutes && slices.Contains(testFolders, folder) {
			return true
		}
		inRoutes = inRoutes || slices.Contains(routeFolders, folder)
	}
	return false
}

// IsTestCase reports whether the file's own name marks it as a test.
func IsTestCase(name string) bool {
	stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
	return slices.ContainsFunc(testSuffixes, func(suffix string) bool {
		return strings.HasSuffix(stem, suffix) && (suffix[0] == '.' || !strings.Contains("/"+stem, "/pages/"))
	})
}
