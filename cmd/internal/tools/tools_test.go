package tools_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/cmd/internal/tools"
	"github.com/clonegate/clonegate/internal/testsite"
)

func TestTools(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "tools")
}

// callTool runs a tool, checks its result against its own schema and summary, and returns it as JSON would.
func callTool(ctx context.Context, name, format string, args ...any) (map[string]any, error) {
	GinkgoHelper()
	tool, found := tools.Find(name)
	Expect(found).To(BeTrue())
	result, err := tool.Call(ctx, fmt.Appendf(nil, format, args...))
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(result)
	Expect(err).NotTo(HaveOccurred())
	var decoded map[string]any
	Expect(json.Unmarshal(encoded, &decoded)).To(Succeed())
	schema, err := tool.OutputSchema().Resolve(nil)
	Expect(err).NotTo(HaveOccurred())
	Expect(schema.Validate(decoded)).To(Succeed())
	var summary strings.Builder
	Expect(tool.Summarize(&summary, result)).To(Succeed())
	Expect(summary.String()).NotTo(BeEmpty())
	return decoded, nil
}

// monorepoOfOneApp returns a root whose app, in api, has two open cases.
func monorepoOfOneApp() (root, app string) {
	root = GinkgoT().TempDir()
	app = filepath.Join(root, "api")
	Expect(os.Mkdir(app, 0o777)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(app, "package.json"), []byte(`{"name": "api"}`), 0o666)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(app, "index.js"), []byte("const app = require('express')();\n// TODO: page\napp.get('/a', h);\n// TODO: sort\napp.get('/b', h);"), 0o666)).To(Succeed())
	return root, app
}

func answering(answers ...tools.Answer) context.Context {
	return tools.WithAsker(context.Background(), func(context.Context, tools.Question) (tools.Answer, error) {
		if len(answers) == 0 {
			return tools.Answer{Choice: "bug"}, errors.New("the client has gone")
		}
		next := answers[0]
		answers = answers[1:]
		return next, nil
	})
}

var _ = Describe("the registry", func() {
	It("describes every tool and every argument", func() {
		Expect(tools.All()).NotTo(BeEmpty())
		for _, tool := range tools.All() {
			Expect(tool.Description).NotTo(BeEmpty(), tool.Name)
			Expect(tool.OutputSchema().Type).To(Equal("object"), tool.Name)
			Expect(tool.InputSchema().Properties).To(HaveEach(HaveField("Description", Not(BeEmpty()))), tool.Name)
		}
	})

	DescribeTable("refuses",
		func(name, arguments, message string) {
			_, err := callTool(context.Background(), name, "%s", arguments)
			Expect(err).To(And(BeAssignableToTypeOf(&tools.Refusal{}), MatchError(message)))
		},
		Entry("a missing argument", "ingest_repo", `{"path": null}`, "path is missing or empty; ingest_repo takes path, interactive?"),
		Entry("an unknown argument", "ingest_repo", `{"Path": "."}`, `there is no argument "Path"; ingest_repo takes path, interactive?`),
		Entry("a wrong type", "ingest_repo", `{"path": ".", "interactive": "yes"}`, `interactive must be true or false, not "yes"; ingest_repo takes path, interactive?`),
		Entry("a list", "ingest_repo", `["."]`, "the arguments are not a JSON object; ingest_repo takes path, interactive?"),
		Entry("a value that is not on offer", "resolve_case", `{"repoPath": ".", "id": "a", "decision": "fine"}`,
			`decision must be one of ["intentional","bug"], not "fine"; resolve_case takes repoPath, id, decision, note?`),
	)

	DescribeTable("refuses as empty", func(ctx SpecContext, argument, value string) {
		Expect(callTool(ctx, "check_equivalence", `{"target": "none.archive", %q: %s}`, argument, value)).Error().To(And(BeAssignableToTypeOf(&tools.Refusal{}),
			MatchError(HavePrefix(argument+" is empty: give it a value, or leave it out; check_equivalence takes"))))
	},
		Entry("blank text", "against", `" "`),
		Entry("a null against", "against", "null"),
		Entry("a list of nothing", "onlyHosts", "[]"),
	)

	It("words the refusal of a private address in a tool's arguments", func(ctx SpecContext) {
		tool, _ := tools.Find("check_equivalence")
		site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{"/": "private"}})
		Expect(tool.Reply(ctx, fmt.Appendf(nil, `{"target": %q}`, site.URL))).Error().To(MatchError(ContainSubstring("; use allowPrivateNetwork if you trust")))
	})

	It("runs nothing that the transport's guard refuses", func() {
		_, app := monorepoOfOneApp()
		ctx := tools.WithGuard(context.Background(), func(needs tools.Needs) error { return errors.New(strings.Join(needs.Paths, " ")) })
		Expect(callTool(ctx, "ingest_repo", `{"path": %q}`, app)).Error().To(MatchError(app + " " + filepath.Join(app, ".dossier")))
		Expect(filepath.Join(app, ".dossier")).NotTo(BeADirectory())
	})
})

var _ = Describe("the dossier's tools", func() {
	It("ask which app is meant, and take only an answer that is on offer", func() {
		root, _ := monorepoOfOneApp()
		const arguments = `{"path": %q, "interactive": true}`
		Expect(callTool(answering(tools.Answer{Choice: "api"}), "ingest_repo", arguments, root)).To(HaveKeyWithValue("routes", 2.0))
		for _, ctx := range []context.Context{context.Background(), answering(), answering(tools.Answer{}), answering(tools.Answer{Choice: "./api"})} {
			Expect(callTool(ctx, "ingest_repo", arguments, root)).To(HaveKey("monorepoHint"))
		}
	})

	It("walk the open cases, and decide nothing for the person", func() {
		_, app := monorepoOfOneApp()
		Expect(callTool(context.Background(), "ingest_repo", `{"path": %q}`, app)).To(HaveKeyWithValue("openCases", 2.0))
		const arguments = `{"repoPath": %q, "interactive": true, "all": true}`
		Expect(callTool(answering(), "get_case_queue", arguments, app)).To(HaveKeyWithValue("open", 2.0))
		Expect(callTool(answering(tools.Answer{Choice: tools.Skip}, tools.Answer{Choice: "bug", Note: "Sort it."}), "get_case_queue", arguments, app)).
			To(HaveKeyWithValue("cases", HaveExactElements(HaveKeyWithValue("status", "open"), HaveKeyWithValue("note", "Sort it."))))
		Expect(callTool(context.Background(), "flag_known_bug", `{"repoPath": %q, "description": "GET /a is slow"}`, app)).To(HaveKeyWithValue("openCases", 0.0))
	})
})
