package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/cmd/internal/tools"
)

const sampleArchive = "../../../archive/testdata/v1.archive"

// litteredArchive returns an archive with 1,000 files that are not part of it.
func litteredArchive() string {
	dir := GinkgoT().TempDir()
	Expect(os.CopyFS(dir, os.DirFS(sampleArchive))).To(Succeed())
	for i := range 1000 {
		Expect(os.WriteFile(filepath.Join(dir, fmt.Sprintf("a-file-that-does-not-belong-here-%04d", i)), nil, 0o600)).To(Succeed())
	}
	return dir
}

var _ = Describe("a reply", Ordered, func() {
	var dir string
	var cache tools.ResultCache
	BeforeAll(func() { dir = litteredArchive() })
	ctx := tools.WithResultCache(context.Background(), &cache)
	inspect := func(ctx context.Context, more string) (*tools.Reply, error) {
		tool, _ := tools.Find("inspect_archive")
		return tool.Reply(ctx, fmt.Appendf(nil, `{"path": %q %s}`, dir, more))
	}
	extra := func(document []byte) []string {
		var inspection archive.Inspection
		Expect(json.Unmarshal(document, &inspection)).To(Succeed())
		return inspection.Integrity.Extra
	}

	It("fits its budget, and says what it left out and where that is", func() {
		reply, err := inspect(ctx, "")
		Expect(err).NotTo(HaveOccurred())
		Expect(len(reply.JSON) + len(reply.Summary)).To(BeNumerically("~", 27_000, 1000))
		Expect(string(reply.JSON)).To(And(ContainSubstring(`"leftOut":{"lists":[{"list":"integrity.extra","total":1000`), ContainSubstring(tools.Notice)))
		whole, _ := cache.Read(reply.LeftOut.URI)
		Expect(extra(whole)).To(HaveLen(1000))
		Expect(inspect(ctx, `, "maxTokens": 50000`)).To(HaveField("LeftOut", BeNil()))
	})

	It("is paged from what was kept, without another run, until newer ones push it out", func() {
		first, err := inspect(ctx, `, "maxTokens": 1000`)
		Expect(err).NotTo(HaveOccurred())
		Expect(len(first.JSON) + len(first.Summary)).To(BeNumerically("<=", 3500))
		noRun := tools.WithGuard(ctx, func(tools.Needs) error { return os.ErrPermission })
		again := fmt.Sprintf(`, "resultId": %q, "list": "integrity.extra", "filter": "HERE-099", "offset": 9`, first.LeftOut.ResultID)
		Expect(inspect(noRun, again)).To(HaveField("JSON", WithTransform(extra, Equal([]string{"a-file-that-does-not-belong-here-0999"}))))
		for range 64 {
			Expect(inspect(ctx, `, "list": "gaps"`)).Error().NotTo(HaveOccurred())
		}
		Expect(inspect(noRun, again)).Error().To(MatchError(HaveSuffix("leave resultId out to run it again")))
	})

	It("refuses a list that the result cannot have, and an offset without a list", func() {
		Expect(inspect(ctx, `, "list": "extra"`)).Error().To(MatchError(ContainSubstring(`"integrity.extra"`)))
		Expect(inspect(ctx, `, "offset": 5`)).Error().To(MatchError(ContainSubstring("add list")))
	})

	It("names arguments where the library names settings", func() {
		tool, _ := tools.Find("check_equivalence")
		Expect(tool.Reply(ctx, fmt.Appendf(nil, `{"target": %q}`, sampleArchive))).Error().To(MatchError(ContainSubstring("add against with")))
		Expect(tool.Reply(ctx, fmt.Appendf(nil, `{"target": %q, "against": %[1]q, "outDir": "x"}`, sampleArchive))).Error().To(MatchError(HavePrefix("outDir and against do not go together")))
		Expect(tool.Reply(ctx, []byte(`{"target": "http://a.test", "steps": [{"clack": "#a"}]}`))).Error().To(MatchError(ContainSubstring("did you mean click?")))
	})

	It("lets a config ask for no more than an argument can", func() {
		root, _ := filepath.EvalSymlinks(GinkgoT().TempDir())
		guarded := tools.WithGuard(ctx, tools.Policy{Roots: []string{root}}.Check)
		tool, _ := tools.Find("check_equivalence")
		call := func(path string) error {
			_, err := tool.Reply(guarded, fmt.Appendf(nil, `{"target": "http://127.0.0.1:1", "config": %q}`, path))
			return err
		}
		for content, complaint := range map[string]string{
			"allowPrivateNetwork: true": "does not permit private addresses", "storageState: ../state.json": "outside the allowed paths",
			"caFile: ../ca.pem": "outside the allowed paths", "against: ../copy.archive": "outside the allowed paths",
		} {
			Expect(os.WriteFile(filepath.Join(root, "c.yaml"), []byte(content), 0o600)).To(Succeed())
			Expect(call(filepath.Join(root, "c.yaml"))).To(MatchError(ContainSubstring(complaint)), content)
		}
		Expect(call(filepath.Join(GinkgoT().TempDir(), "c.yaml"))).To(MatchError(ContainSubstring("outside the allowed paths")))
	})
})

var _ = Describe("a policy", func() {
	var root, outside string
	var policy tools.Policy
	BeforeEach(func() {
		dir := GinkgoT().TempDir()
		root, outside = filepath.Join(dir, "work"), filepath.Join(dir, "work-not")
		Expect(os.MkdirAll(filepath.Join(root, "sub"), 0o700)).To(Succeed())
		Expect(os.Mkdir(outside, 0o700)).To(Succeed())
		for link, target := range map[string]string{"work/out": outside, "work/in": "sub", "work/broken": outside + "/new", "work/loop": "loop", "alias": root} {
			Expect(os.Symlink(target, filepath.Join(dir, link))).To(Succeed())
		}
		roots, err := tools.ResolveRoots([]string{filepath.Join(dir, "alias")})
		Expect(err).NotTo(HaveOccurred())
		policy = tools.Policy{Roots: roots}
	})

	It("permits what lies under a root, or will", func() {
		Expect(policy.Check(tools.Needs{Paths: []string{root, root + "/sub/", root + "/new/deep", root + "/in/new", root + "/..dots"}})).To(Succeed())
	})

	DescribeTable("refuses",
		func(suffix string) {
			Expect(policy.Check(tools.Needs{Paths: []string{root, root + suffix}})).To(MatchError(ContainSubstring("CLONEGATE_ALLOWED_PATHS")))
		},
		Entry("a folder whose name only starts like a root", "-not"),
		Entry("a link that leads out", "/out"),
		Entry("a new folder behind such a link", "/out/new/deep"),
		Entry("a broken link", "/broken"),
		Entry("a loop", "/loop/a"),
		Entry("the parent of a link", "/out/../work-not"),
	)
})
