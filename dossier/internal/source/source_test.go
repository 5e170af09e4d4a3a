package source_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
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
	Describe("leaves out what git ignores", func() {
		var top, app string
		git := func(dir string, args ...string) {
			GinkgoHelper()
			output, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
			Expect(err).NotTo(HaveOccurred(), string(output))
		}

		BeforeEach(func() {
			top = repotest.New(GinkgoT(), "-- .gitignore --\n\ufeffdata/\r\n/apps/shop/top.json\r\n-- apps/.gitignore --\n*.csv\n!seed.csv\n")
			app = filepath.Join(top, "apps", "shop")
			repotest.Write(GinkgoT(), app, "-- app.js --\n-- data/a.json --\n-- top.json --\n-- rows.csv --\n-- seed.csv --\n")
		})

		It("by a rule above the app, in info/exclude or in the user's own list", func() {
			git(top, "init", "-q")
			repotest.Write(GinkgoT(), top, "-- .git/info/exclude --\nlocal.json\n-- home/git/ignore --\nmine.json\n-- apps/shop/local.json --\n-- apps/shop/mine.json --\n")
			GinkgoT().Setenv("XDG_CONFIG_HOME", filepath.Join(top, "home"))
			GinkgoT().Setenv("GIT_DIR", filepath.Join(top, "of-a-hook"))
			Expect(open(app).Files).To(ConsistOf("app.js", "seed.csv"))
		})

		It("but not a file that is tracked", func() {
			git(top, "init", "-q")
			git(app, "add", "-f", "rows.csv")
			Expect(open(app).Files).To(ConsistOf("app.js", "rows.csv", "seed.csv"))
		})

		It("in a download that is no repository", func() {
			Expect(open(app).Files).To(ConsistOf("app.js", "seed.csv"))
			Expect(filepath.Join(top, ".git")).NotTo(BeADirectory())
		})

		It("in a repository inside the app", func() {
			git(top, "init", "-q")
			repotest.Write(GinkgoT(), app, "-- lib/.gitignore --\nrows.json\n-- lib/rows.json --\n-- lib/a.js --\n")
			git(filepath.Join(app, "lib"), "init", "-q")
			Expect(open(app).Files).To(ConsistOf("app.js", "seed.csv", "lib/.gitignore", "lib/a.js"))
		})

		It("by the app's own rules, when the whole app is ignored", func() {
			git(top, "init", "-q")
			repotest.Write(GinkgoT(), top, "-- .gitignore --\n*\n-- apps/shop/.gitignore --\ndata\n*.csv\n")
			Expect(open(app).Files).To(ConsistOf(".gitignore", "app.js", "top.json"))
		})

		It("without running a program that the repository names", func() {
			git(top, "init", "-q")
			git(app, "add", "app.js")
			git(top, "config", "core.fsmonitor", "touch ran")
			open(app)
			Expect(filepath.Join(top, "ran")).NotTo(BeAnExistingFile())
		})

		It("or refuses, when git cannot say", func(ctx SpecContext) {
			repotest.Write(GinkgoT(), top, "-- .git --\ngitdir: gone\n")
			Expect(source.Open(ctx, app)).Error().To(MatchError(ContainSubstring("git cannot say what it ignores")))
			GinkgoT().Setenv("PATH", "")
			Expect(source.Open(ctx, app)).Error().To(MatchError(ContainSubstring("install git")))
		})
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
