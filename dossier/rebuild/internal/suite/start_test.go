package suite_test

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/vitest"
)

var _ = Describe("starting the app", func() {
	It("notices a crash that a watcher outlives", func(ctx SpecContext) {
		root := GinkgoT().TempDir()
		files := suite.Support(suite.Settings{Command: "node not-written-yet.js; sleep 15"})
		files["package.json"], files["tests/visible/a.test.js"] = []byte("{}"), nil
		Expect(files.Write(root)).To(Succeed())
		Expect(vitest.Run(ctx, vitest.Job{Root: root, Environ: os.Environ()})).To(HaveField("Problem", ContainSubstring("the app crashed and did not listen")))
	})
})
