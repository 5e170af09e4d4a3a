package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/internal/sys/procgroup"
)

const ginkgoModule = "github.com/onsi/ginkgo/v2"

// listed is a package as go list describes it.
type listed struct {
	Dir, ImportPath, Name     string
	Match, Deps               []string
	TestGoFiles, XTestGoFiles []string
	TestImports, XTestImports []string
}

// ginkgo runs each suite by itself, so that a build error or an exit code belongs to one package.
// Plain tests go to go test, because ginkgo -p would run them in every process and hide their output.
func (r *run) ginkgo(ctx context.Context, result *suite.Result) {
	build := buildFlags(r.Flags)
	packages, err := r.list(ctx, build)
	if err != nil {
		result.Problems = append(result.Problems, err.Error())
		return
	}
	var plain []string
	for _, p := range packages {
		if !slices.Contains(slices.Concat(p.TestImports, p.XTestImports), ginkgoModule) {
			plain = append(plain, p.ImportPath)
			continue
		}
		bootstraps, others := p.testFunctions()
		judged := r.ginkgoSuite(ctx, p, bootstraps)
		if len(bootstraps) > 0 && len(others) > 0 {
			var rest suite.Result
			r.goTest(ctx, &rest, slices.Concat(build, []string{"-skip=" + anyOf(bootstraps), p.ImportPath}))
			result.Problems = append(result.Problems, rest.Problems...)
			for _, part := range rest.Packages {
				judged.Add(part)
			}
		}
		result.Packages = append(result.Packages, judged)
	}
	if len(plain) > 0 {
		r.goTest(ctx, result, slices.Concat(build, plain))
	}
}

// buildFlags picks, from ginkgo's flags, those that decide what a package is built from.
func buildFlags(flags []string) (build []string) {
	for i, flag := range flags {
		name, _, hasValue := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		switch takesValue := slices.Contains([]string{"tags", "mod", "modfile"}, name); {
		case flag == "--":
			return build
		case !strings.HasPrefix(flag, "-"):
		case name == "race", takesValue && hasValue:
			build = append(build, flag)
		case takesValue && i+1 < len(flags):
			build = append(build, flag, flags[i+1])
		}
	}
	return build
}

func (r *run) goOutput(ctx context.Context, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := r.command("go", args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := procgroup.Run(ctx, cmd); err != nil {
		return nil, fmt.Errorf("go %s failed (%w)\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.Bytes(), nil
}

func (r *run) list(ctx context.Context, build []string) (packages []listed, err error) {
	fields := "-json=Dir,ImportPath,Name,Match,Deps,TestGoFiles,XTestGoFiles,TestImports,XTestImports"
	output, err := r.goOutput(ctx, slices.Concat([]string{"list", "-e", fields}, build, r.Packages)...)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

var testName = regexp.MustCompile(`^(Test|Fuzz)($|[^\p{Ll}])`)

// testFunctions tells the go tests that call RunSpecs from the others.
func (p listed) testFunctions() (bootstraps, others []string) {
	for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
		// A syntax error is left to the build, which reports it better.
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		for _, example := range doc.Examples(file) {
			if example.Output != "" || example.EmptyOutput {
				others = append(others, "Example"+example.Name)
			}
		}
		for _, decl := range file.Decls {
			function, ok := decl.(*ast.FuncDecl)
			switch {
			case !ok || function.Recv != nil || !testName.MatchString(function.Name.Name) || function.Name.Name == "TestMain":
			case mentions(function, "RunSpecs"):
				bootstraps = append(bootstraps, function.Name.Name)
			default:
				others = append(others, function.Name.Name)
			}
		}
	}
	return bootstraps, others
}

func mentions(root ast.Node, name string) bool {
	for node := range ast.Preorder(root) {
		if ident, ok := node.(*ast.Ident); ok && ident.Name == name {
			return true
		}
	}
	return false
}

func anyOf(names []string) string { return "^(" + strings.Join(names, "|") + ")$" }

// ginkgoCommand uses the ginkgo on PATH, or else the one in the tested module's go.mod.
func (r *run) ginkgoCommand(p listed, bootstraps []string) *exec.Cmd {
	own, passed := r.Flags, []string(nil)
	if i := slices.Index(r.Flags, "--"); i >= 0 {
		own, passed = r.Flags[:i], r.Flags[i+1:]
	}
	args := slices.Concat(own, []string{p.Dir, "--"}, passed)
	if len(bootstraps) > 0 {
		args = append(args, "-test.run="+anyOf(bootstraps))
	}
	if _, err := exec.LookPath("ginkgo"); err == nil {
		return r.command("ginkgo", append([]string{"run"}, args...)...)
	}
	return r.command("go", append([]string{"run", ginkgoModule + "/ginkgo", "run"}, args...)...)
}

var ranSpecsLine = regexp.MustCompile(`(?m)^Ran \d+ of \d+ Specs? in `)

func (r *run) ginkgoSuite(ctx context.Context, p listed, bootstraps []string) suite.Package {
	var kept excerpt
	lines := &lineWriter{each: func(line string) {
		if _, isNotice := suite.ReadNotice(line); !isNotice {
			kept.add(line)
			_, _ = io.WriteString(r.Output, line)
		}
	}}
	cmd := r.ginkgoCommand(p, bootstraps)
	cmd.Stdout, cmd.Stderr = lines, lines
	exit := runTests(ctx, cmd)
	lines.flush()
	var records []suite.Package
	files, _ := os.ReadDir(r.records)
	for _, file := range files {
		records = append(records, r.takeRecord(file.Name()))
	}
	return judgeGinkgo(p.ImportPath, records, kept.String(), exit)
}

func judgeGinkgo(path string, records []suite.Package, output string, exit error) suite.Package {
	judged := suite.Package{Path: path}
	for _, record := range records {
		judged.Add(record)
	}
	problem := func(text string) { judged.Problems = append(judged.Problems, text+"\n"+output) }
	allPassed := !slices.ContainsFunc(records, func(record suite.Package) bool { return record.Verdict != gate.Pass })
	switch {
	case exit != nil && strings.Contains(output, "Failed to compile"):
		problem("it did not build")
	case exit != nil && crashIn(output, ranSpecsLine) != "":
		problem("it crashed or timed out")
	case len(records) > 0:
		if exit != nil && allPassed {
			problem(fmt.Sprintf("ginkgo failed (%v), though no spec did", exit))
		}
	case !ranSpecsLine.MatchString(output) || ranNoSpecLine.MatchString(output) || cutShortLine.MatchString(output):
		problem("ginkgo ran no spec, or was cut short")
	case exit != nil:
		judged.Specs = []suite.Spec{{Name: "its Ginkgo suite", Verdict: gate.Fail, Message: output}}
	default:
		judged.Specs = []suite.Spec{{Name: "its Ginkgo suite", Verdict: gate.Pass}}
	}
	return judged
}
