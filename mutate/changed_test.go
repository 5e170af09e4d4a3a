package mutate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/tools/txtar"

	"github.com/clonegate/clonegate/mutate"
)

var _ = DescribeTable("a change selects", func(ctx SpecContext, change string, want ...string) {
	archive, err := txtar.ParseFile("testdata/changed.txtar")
	Expect(err).NotTo(HaveOccurred())
	files, err := txtar.FS(archive)
	Expect(err).NotTo(HaveOccurred())
	repo := GinkgoT().TempDir()
	Expect(os.CopyFS(repo, files)).To(Succeed())
	git := func(line string) {
		output, err := exec.Command("git", append([]string{"-C", repo, "-c", "user.name=test", "-c", "user.email=test"}, strings.Fields(line)...)...).CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", output)
	}
	git("init -q")
	git("add .")
	git("commit -qm start")

	if name, edit := strings.CutPrefix(change, "edit "); edit {
		before, _ := os.ReadFile(filepath.Join(repo, name))
		Expect(os.WriteFile(filepath.Join(repo, name), append(before, '\n'), 0o600)).To(Succeed())
	} else {
		git(change)
	}
	entries, err := mutate.List(ctx, mutate.Options{Dir: filepath.Join(repo, "shop"), Changed: "HEAD"})
	Expect(err).NotTo(HaveOccurred())
	var ids []string
	for _, entry := range entries {
		ids = append(ids, entry.ID)
	}
	Expect(ids).To(ConsistOf(want))
},
	Entry("by an import of an import", "edit shop/round/round.go", "cart"),
	Entry("by a test's import", "edit shop/fixture/fixture.go", "cart"),
	Entry("by a replaced module", "edit money/money.go", "cart"),
	Entry("by that module's go.mod", "edit money/go.mod", "cart"),
	Entry("by an embedded file", "edit shop/rates/tables/eu/de.csv", "cart"),
	Entry("by a file that the test embeds", "edit shop/cart/want.txt", "cart"),
	Entry("by testdata", "edit shop/cart/testdata/order.json", "cart"),
	Entry("by assembly", "edit shop/round/round.s", "cart"),
	Entry("by a header elsewhere", "edit shop/include/round.h", "cart"),
	Entry("by an untracked file", "edit shop/rates/tables/new.csv", "cart"),
	Entry("by a deleted file", "rm shop/rates/spare.go", "cart"),
	Entry("by a deleted package", "rm -r shop/fixture", "cart"),
	Entry("by an embedded file that moved away", "mv shop/rates/tables/us.csv shop/unused", "cart"),
	Entry("by an import of a program that the test builds", "edit shop/format/format.go", "price"),
	Entry("by the entry itself", "edit shop/mutations/price.yaml", "price"),
	Entry("by go.mod", "edit shop/go.mod", "cart", "price"),
	Entry("by go.sum", "edit shop/go.sum", "cart", "price"),
	Entry("by go.work", "edit go.work", "cart", "price"),
	Entry("nothing for a package that no test imports", "edit shop/unused/unused.go"),
	Entry("nothing for an import's own tests", "edit shop/rates/rates_test.go"),
	Entry("nothing for an import's own testdata", "edit shop/rates/testdata/rates.json"),
	Entry("nothing for a document", "edit shop/README.md"),
)
