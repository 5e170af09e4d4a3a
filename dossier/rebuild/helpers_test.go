package rebuild_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/dossier/rebuild"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/vitest"
)

const fixtureApps = "../../fixtures/apps"

func fixtureModules() string {
	GinkgoHelper()
	modules, _ := filepath.Abs(filepath.Join(fixtureApps, "node_modules"))
	Expect(modules).To(BeADirectory(), "run make fixtures/apps/node_modules")
	return modules
}

// install links only an Express app's libraries into dir, since Next.js takes seconds to copy.
func install(dir string, more ...string) {
	GinkgoHelper()
	Expect(os.Mkdir(filepath.Join(dir, "node_modules"), 0o755)).To(Succeed())
	for _, library := range append(more, "express", "zod") {
		Expect(os.Symlink(filepath.Join(fixtureModules(), library), filepath.Join(dir, "node_modules", library))).To(Succeed())
	}
}

// ingested copies a fixture app, or with no name only writes files, and ingests it.
func ingested(ctx context.Context, name string, files map[string]string) string {
	GinkgoHelper()
	dir := filepath.Join(GinkgoT().TempDir(), "app")
	if name != "" {
		Expect(os.CopyFS(dir, os.DirFS(filepath.Join(fixtureApps, name)))).To(Succeed())
	}
	for file, text := range files {
		Expect(suite.Files{file: []byte(text)}.Write(dir)).To(Succeed())
	}
	Expect(dossier.Ingest(ctx, dir)).Error().NotTo(HaveOccurred())
	return dir
}

// generated answers every case that the running app raises as intentional.
func generated(ctx context.Context, app string, options rebuild.Options) *rebuild.Result {
	GinkgoHelper()
	result, err := rebuild.Generate(ctx, app, options)
	if state, _ := dossier.Load(app); err != nil {
		for _, c := range state.Open() {
			Expect(dossier.Resolve(app, c.ID, dossier.Intentional, "")).Error().NotTo(HaveOccurred())
		}
		result, err = rebuild.Generate(ctx, app, options)
	}
	Expect(err).NotTo(HaveOccurred())
	return result
}

func read(dir, name string) string {
	GinkgoHelper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// fault is one subtly wrong rebuild: an expression of the original, and the test file that must notice another in its place.
type fault struct{ file, right, wrong, noticedBy string }

// faulty is the original with every fault in it, each behind a switch, so that one server stands for ten rebuilds.
type faulty struct {
	*sandbox.Workspace
	faults []fault
}

func startFaulty(ctx context.Context, app string, warm []string, faults []fault) faulty {
	GinkgoHelper()
	repo, err := source.Open(ctx, app)
	Expect(err).NotTo(HaveOccurred())
	server, err := sandbox.Open(ctx, app, repo.PackageOf("package.json"), sandbox.Config{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(server.Close)
	server.Warm, server.Overlay = warm, map[string][]byte{}
	for i, f := range faults {
		if server.Overlay[f.file] == nil {
			server.Overlay[f.file] = []byte(read(app, f.file))
		}
		Expect(string(server.Overlay[f.file])).To(ContainSubstring(f.right))
		switched := fmt.Sprintf("(globalThis.fault(%d) ? %s : %s)", i+1, f.wrong, f.right)
		server.Overlay[f.file] = []byte(strings.Replace(string(server.Overlay[f.file]), f.right, switched, 1))
	}
	Expect(os.WriteFile(server.Scratch("fault.txt"), nil, 0o644)).To(Succeed())
	Expect(server.Preload("fault.cjs", []byte("globalThis.fault = (n) => require('fs').readFileSync(__dirname + '/fault.txt', 'utf8') == n;"))).To(Succeed())
	Expect(server.Start(context.WithoutCancel(ctx))).To(Succeed())
	return faulty{server, faults}
}

// switchFault is added to a copy of a test file: it turns the fault on, and skips what follows the first failure.
const switchFault = `
import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach } from 'vitest';
let noticed = false;
beforeAll(() => writeFileSync(%[1]q, '%[2]d'));
afterAll(() => writeFileSync(%[1]q, ''));
beforeEach(({ skip, onTestFailed }) => (noticed ? skip() : onTestFailed(() => (noticed = true))));
`

// unnoticed returns the faults that the package's visible tests pass. One vitest runs them all, since it is slow to start.
func (f faulty) unnoticed(ctx context.Context, pkg string) (missed []fault) {
	root := GinkgoT().TempDir()
	Expect(os.CopyFS(filepath.Join(root, "tests/support"), os.DirFS(filepath.Join(pkg, "tests/support")))).To(Succeed())
	files := suite.Files{vitest.ConfigFile: []byte(read(pkg, vitest.ConfigFile))}
	fileOf := func(i int) string { return fmt.Sprintf("tests/visible/fault-%d.test.js", i) }
	for i, fault := range f.faults {
		files[fileOf(i)] = fmt.Appendf([]byte(read(pkg, "tests/visible/"+fault.noticedBy+".test.js")), switchFault, f.Scratch("fault.txt"), i+1)
	}
	Expect(files.Write(root)).To(Succeed())
	report, err := vitest.RunWhole(ctx, vitest.Job{Root: root, Environ: append(sandbox.BareEnviron(), "APP_URL="+f.URL)})
	Expect(err).NotTo(HaveOccurred())
	for i, fault := range f.faults {
		if !slices.ContainsFunc(report.Failures(), func(test vitest.Test) bool {
			return test.File == fileOf(i) && test.Name != "the file loads" && test.Message != ""
		}) {
			missed = append(missed, fault)
		}
	}
	return missed
}

// hook runs the very command of a package's settings, as Claude Code does, and returns its exit code and output.
func hook(pkg, event, input string) (int, string) {
	GinkgoHelper()
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	Expect(json.Unmarshal([]byte(read(pkg, ".claude/settings.json")), &settings)).To(Succeed())
	cmd := exec.Command("/bin/sh", "-c", settings.Hooks[event][0].Hooks[0].Command)
	cmd.Env, cmd.Stdin = append(os.Environ(), "CLAUDE_PROJECT_DIR="+pkg), strings.NewReader(input)
	output, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(output)
}
