package rebuild_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/guard"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
	"github.com/clonegate/clonegate/gate"
)

var libraryFaults = []fault{
	{"src/routes/members.js", "password.length < 8", "password.length <= 8", "post-members"},
	{"src/services/members.js", "address.toLowerCase()", "address", "post-members"},
	{"src/middleware.js", "result.data", "req.body", "post-books"},
	{"src/controllers/books.js", "`/books/${book.id}`", "'/books'", "post-books"},
	{"src/controllers/books.js", "(Number(page) - 1) * limit", "Number(page) - 1", "get-books"},
	{"src/controllers/books.js", "Math.min(Number(req.query.limit) || 5, PAGE_LIMIT)", "Number(req.query.limit) || 5", "get-books"},
	{"src/services/books.js", "book.title.toLowerCase().includes(text.toLowerCase())", "book.title.includes(text)", "get-books"},
	{"src/services/books.js", "book.lent >= book.copies", "book.lent > book.copies", "post-books-id-borrow"},
	{"src/services/books.js", "book.addedBy !== member.id", "false", "delete-books-id"},
	{"src/services/books.js", "shelf.indexOf(book)", "-1", "delete-books-id"},
}

var _ = Describe("the Express fixture's package", Ordered, ContinueOnFailure, func() {
	var app, pkg string
	var result *rebuild.Result

	BeforeAll(func(ctx SpecContext) {
		app = ingested(ctx, "express-library", nil)
		install(app)
		program := filepath.Join(GinkgoT().TempDir(), "clonegate")
		Expect(exec.CommandContext(ctx, "go", "build", "-o", program, "../../cmd/clonegate").CombinedOutput()).To(BeEmpty())
		var err error
		result, err = rebuild.Generate(ctx, app, rebuild.Options{Program: program})
		Expect(err).NotTo(HaveOccurred())
		pkg = result.OutputDir
	})

	It("has trusted tests for every route, which kill the mutants", func() {
		Expect(result).To(And(HaveField("Complete", true), HaveField("Warning", ""), HaveField("UnrunnableTests", BeEmpty()), HaveField("Survivors", BeEmpty())))
		Expect(result.MutationsChecked).To(BeNumerically(">", 40))
		Expect(filepath.Join(pkg, ".claude/agents/test-verifier.md")).To(BeAnExistingFile())
		Expect(read(pkg, "package.json")).To(MatchRegexp(`"express": "5\.\d+\.\d+"`))
	})

	It("fails ten subtly wrong rebuilds", func(ctx SpecContext) {
		harmless := fault{"src/services/books.js", "Number(id)", "+id", "post-books-id-borrow"}
		Expect(startFaulty(ctx, app, nil, append(slices.Clone(libraryFaults), harmless)).unnoticed(ctx, pkg)).To(ConsistOf(harmless))
	})

	It("guards its files through the command in its settings", func() {
		code, output := hook(pkg, "PreToolUse", `{"tool_name":"Bash","tool_input":{"command":"cd tests && rm -r visible"}}`)
		Expect(code).To(Equal(2))
		Expect(output).To(ContainSubstring("rm would write to tests"))
		code, _ = hook(pkg, "PreToolUse", `{"tool_name":"Write","tool_input":{"file_path":"src/server.js"}}`)
		Expect(code).To(Equal(0))
		code, _ = hook(pkg, "PreToolUse", "")
		Expect(code).To(Equal(2))
	})

	It("passes the original once the hook has run", func(ctx SpecContext) {
		Expect(guard.Seal(pkg)).To(BeADirectory())
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{})).Error().To(MatchError(ContainSubstring("node_modules is missing")))
		install(pkg)
		Expect(os.CopyFS(filepath.Join(pkg, "src"), os.DirFS(filepath.Join(app, "src")))).To(Succeed())
		code, output := hook(pkg, "PostToolUse", "{}")
		Expect(code).To(Equal(0))
		Expect(output).To(ContainSubstring("Visible tests: %[1]d of %[1]d pass.", result.VisibleTests))
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{})).To(And(HaveField("Verdict", gate.Pass), HaveField("HeldOut.Passed", result.HeldOutTests)))
	})

	It("fails a rebuild that fits only the visible inputs", func(ctx SpecContext) {
		fitted := strings.Replace(read(pkg, "src/routes/books.js"), ".max(9)", ".refine((n) => n !== 10)", 1)
		Expect(suite.Files{"src/routes/books.js": []byte(fitted)}.Write(pkg)).To(Succeed())
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{})).To(And(
			HaveField("Verdict", gate.Fail), HaveField("Visible.Failed", BeEmpty()), HaveField("HeldOut.Failed", HaveLen(1))))
	})

	It("catches a write that a script made", func(ctx SpecContext) {
		Expect(os.WriteFile(filepath.Join(pkg, "tests/visible/get-books.test.js"), nil, 0o644)).To(Succeed())
		code, output := hook(pkg, "PostToolUse", "{}")
		Expect(code).To(Equal(2))
		Expect(output).To(ContainSubstring("get-books.test.js is changed"))
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{})).To(And(
			HaveField("Verdict", gate.Fail), HaveField("HookRuns", 2), HaveField("Failed", ConsistOf(ContainSubstring("A lock is broken")))))
	})
})
