package source_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/internal/repotest"
	"github.com/clonegate/clonegate/dossier/internal/source"
)

func TestSource(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "source")
}

func open(dir string) *source.Repo {
	repo, err := source.Open(context.Background(), dir)
	Expect(err).NotTo(HaveOccurred())
	return repo
}

var _ = Describe("a repo", func() {
	It("ignores what git ignores", func() {
		archive := "-- .gitignore --\n\ufeff*.log\r\n!keep.log\n/top\ncache/\ndocs/**/draft*\n**/deep/x\nall/**\n!all/kept\n\\#hash\n[!a]b.js\nspace  \n# note\n" +
			"-- sub/.gitignore --\n!a.log\n/own\n"
		for name := range strings.FieldsSeq(`a.log keep.log top sub/top cache/a sub/cache docs/draft1 docs/a/b/draft2 docs/final a/deep/x deep/x deep/y
			all/a all/kept #hash ab.js bb.js space sub/a.log sub/b.log sub/own sub/in/own own`) {
			archive += "-- " + name + " --\n"
		}
		dir := repotest.New(GinkgoT(), archive)
		Expect(exec.Command("git", "init", "-q", dir).Run()).To(Succeed())
		listed, err := exec.Command("git", "-C", dir, "ls-files", "--others", "--exclude-per-directory=.gitignore").Output()
		Expect(err).NotTo(HaveOccurred())
		Expect(open(dir).Files).To(ConsistOf(strings.Fields(string(listed))))
	})

	It("reads nothing outside itself", func() {
		outer := repotest.New(GinkgoT(), "-- secret.js --\n-- app/a.js --\n")
		Expect(os.Symlink("../secret.js", filepath.Join(outer, "app", "link.js"))).To(Succeed())
		Expect(os.Symlink("..", filepath.Join(outer, "app", "up"))).To(Succeed())
		repo := open(filepath.Join(outer, "app"))
		Expect(repo.Files).To(Equal([]string{"a.js"}))
		for _, name := range []string{"link.js", "../secret.js", "up/secret.js"} {
			Expect(repo.Read(name)).Error().To(MatchError(name + " lies outside the repo"))
		}
	})

	DescribeTable("resolves",
		func(specifier, want string) {
			file, _ := open(repotest.New(GinkgoT(), "-- jsconfig.json --\n\ufeff"+`{"compilerOptions": {"baseUrl": "src", "paths": {"@/*": ["none/*", "*"], "@/lib/*": ["other/*"]}}} // end
-- package.json --
{"dependencies": {"config": "3"}, "_moduleAliases": {"@old": "src/other"}}
-- src/a.js --
-- src/config.js --
-- src/lib.js --
-- src/lib/index.js --
-- src/other/x.js --
-- src/Users.js --
-- src/users/index.js --
`)).Resolve("src/a.js", specifier)
			Expect(file).To(Equal(want))
		},
		Entry("a file before a folder", "./lib", "src/lib.js"),
		Entry("a folder with a slash", "./lib/", "src/lib/index.js"),
		Entry("a folder before a file in other letter case", "./users", "src/users/index.js"),
		Entry("other letter case at last", "./Other/X", "src/other/x.js"),
		Entry("an alias's second target", "@/config", "src/config.js"),
		Entry("the longest alias", "@/lib/x", "src/other/x.js"),
		Entry("from baseUrl", "other/x", "src/other/x.js"),
		Entry("a module alias", "@old/x", "src/other/x.js"),
		Entry("no file for a dependency", "config", ""),
	)
})
