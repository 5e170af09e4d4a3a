package vitest_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/vitest"
	"github.com/clonegate/clonegate/internal/testsite"
)

func TestVitest(t *testing.T) {
	testsite.Slow(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "vitest")
}

func job(files map[string]string) vitest.Job {
	root := GinkgoT().TempDir()
	files[vitest.ConfigFile] = "export default { test: { globals: true, fileParallelism: false, isolate: false, cache: false } };"
	for name, text := range files {
		Expect(os.WriteFile(filepath.Join(root, name), []byte(text), 0o644)).To(Succeed())
	}
	return vitest.Job{Root: root, Environ: os.Environ()}
}

var _ = Describe("a run whose worker dies", func() {
	// vitest runs the larger file first.
	const passes = "test('passes', () => {}); test('waits for its result to be sent', () => new Promise((done) => setTimeout(done, 200)));\n"
	const die = "process.kill(process.pid, 'SIGKILL')"

	DescribeTable("has no result", func(ctx SpecContext, dying string) {
		Expect(vitest.Run(ctx, job(map[string]string{"a.test.js": passes, "b.test.js": dying}))).To(
			And(HaveField("Tests", BeEmpty()), HaveField("Problem", ContainSubstring("did not finish"))))
	},
		Entry("between files", die),
		Entry("in a test", "test('dies', () => new Promise(() => setTimeout(() => "+die+", 200)));"),
	)

	It("is tried once more", func(ctx SpecContext) {
		const once = "import fs from 'node:fs'; if (!fs.existsSync('died')) { fs.writeFileSync('died', ''); " + die + "; } test('passes', () => {});"
		Expect(vitest.RunWhole(ctx, job(map[string]string{"a.test.js": once}))).To(HaveField("Tests", ConsistOf(HaveField("Passed", true))))
	})
})
