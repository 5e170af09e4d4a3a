package dossier_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/repotest"
)

var _ = Describe("the stored dossier", func() {
	It("of version 1 still opens", func() {
		dir := GinkgoT().TempDir()
		Expect(os.CopyFS(filepath.Join(dir, ".dossier"), os.DirFS("testdata/v1"))).To(Succeed())
		state := load(dir)
		Expect(state.Evidence.Routes).To(HaveExactElements(HaveField("Path", "/cart")))
		Expect(state.Cases).To(HaveExactElements(
			And(HaveField("Decision", dossier.Intentional), HaveField("Note", "Keep it."), HaveField("EvidenceChanged", false)),
			HaveField("Status", dossier.StatusOpen)))
	})

	It("is asked for before anything else", func() {
		dir := GinkgoT().TempDir()
		Expect(dossier.FlagBug(dir, "anything")).Error().To(MatchError(dossier.ErrNoEvidence))
		Expect(os.ReadDir(dir)).To(BeEmpty())
	})

	DescribeTable("is named and never overwritten when it is",
		func(name, content, message string) {
			state := ingest(app("// TODO: check\napp.get('/', h);"))
			file := filepath.Join(state.Root, ".dossier", name)
			Expect(os.WriteFile(file, []byte(content), 0o666)).To(Succeed())
			refused := MatchError(And(ContainSubstring(file), ContainSubstring(message)))
			Expect(dossier.Ingest(context.Background(), state.Root)).Error().To(refused)
			Expect(dossier.Resolve(state.Root, state.Cases[0].ID, dossier.Bug, "")).Error().To(refused)
			Expect(os.ReadFile(file)).To(BeEquivalentTo(content))
		},
		Entry("cut short", "cases.json", `{"version": 1, "answers": [`, "is damaged"),
		Entry("empty", "evidence.json", ``, "is damaged"),
		Entry("something else", "cases.json", `{"version": 1}`, "is damaged"),
		Entry("newer", "evidence.json", `{"version": 2, "routes": []}`, "upgrade clonegate"),
	)

	It("is not written through a link", func() {
		dir, elsewhere := repotest.New(GinkgoT(), app("")), GinkgoT().TempDir()
		Expect(os.Symlink(elsewhere, filepath.Join(dir, ".dossier"))).To(Succeed())
		Expect(dossier.Ingest(context.Background(), dir)).Error().To(MatchError(ContainSubstring("is a link")))
		Expect(os.ReadDir(elsewhere)).To(BeEmpty())
	})

	It("loses none of many answers given at once", func() {
		var routes strings.Builder
		for i := range 16 {
			fmt.Fprintf(&routes, "// TODO: check\napp.get('/r%d', h);\n", i)
		}
		state := ingest(app(routes.String()))
		var all sync.WaitGroup
		for _, c := range state.Cases {
			all.Go(func() {
				defer GinkgoRecover()
				Expect(dossier.Resolve(state.Root, c.ID, dossier.Bug, "")).NotTo(BeNil())
			})
		}
		all.Wait()
		Expect(load(state.Root).Cases).To(And(HaveLen(16), HaveEach(HaveField("Status", dossier.StatusResolved))))
	})
})
