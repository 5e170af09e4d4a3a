package pack

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pages"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
)

func TestPack(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "pack")
}

var _ = Describe("the list of pages", func() {
	It("names a page whose route has no archive", func() {
		posts, about := &derive.Route{}, &derive.Route{}
		test := &scenario.Scenario{Steps: []*scenario.Step{{}}, Runs: []*scenario.Run{scenario.NewRun("")}}
		p := &Package{files: suite.Files{}, Pages: []*pages.Page{
			{Route: posts, Path: "/posts/1", Test: test, Shown: true, Archive: "spec/pages/posts/archive"},
			{Route: posts, Path: "/posts/2", Test: test, Shown: true},
			{Route: about, Path: "/about", Test: test, Shown: true},
			{Route: &derive.Route{}, Path: "/redirects", Test: test},
		}}
		p.writePages()
		Expect(string(p.files[PagesFile])).To(MatchRegexp(`"uncaptured": \[\s+"/about"\s+\]`))
	})
})
