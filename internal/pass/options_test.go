package pass_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
)

func TestPass(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "pass")
}

var _ = Describe("A setup", func() {
	recorded := func() *archive.Archive {
		a := &archive.Archive{}
		a.Environment.Replay = archive.Settings{Width: 400, Height: 300, Epoch: 5, Seed: 6}
		a.Normalization = archive.Normalization{Salt: "salt", VolatileQueryKeys: []string{"t"}}
		a.Transcript = archive.Transcript{Driven: true, Actions: []archive.Action{{Do: "scroll"}, {Do: "wait", Scripted: true}}}
		return a
	}

	It("has a fresh seed and salt each time", func() {
		first, err := pass.NewSetup(settings.Driving{}, nil)
		Expect(err).NotTo(HaveOccurred())
		second, _ := pass.NewSetup(settings.Driving{}, nil)
		Expect(first.Settings.Seed).NotTo(Equal(second.Settings.Seed))
		Expect(first.Rules.Salt).NotTo(Equal(second.Rules.Salt))
		Expect(first.Intent.Interact).To(BeTrue())
	})

	It("takes from an archive what the options leave unset", func() {
		s, err := pass.NewSetup(settings.Driving{Settings: archive.Settings{Width: 800}, VolatileQueryKeys: []string{"u"}}, recorded())
		Expect(err).NotTo(HaveOccurred())
		Expect(s.Settings).To(And(HaveField("Width", 800), HaveField("Height", 300), HaveField("Epoch", int64(5)), HaveField("Seed", uint32(6))))
		Expect(s.Rules).To(And(HaveField("Salt", "salt"), HaveField("VolatileQueryKeys", []string{"t", "u"})))
		Expect(s.Intent).To(And(HaveField("Interact", false), HaveField("Steps", HaveLen(1))))
	})

	DescribeTable("refuses", func(options settings.Driving, complaint string) {
		Expect(pass.NewSetup(options, nil)).Error().To(MatchError(ContainSubstring(complaint)))
	},
		Entry("a huge viewport", settings.Driving{Settings: archive.Settings{Width: 5000, Scale: 2}}, "from 16 to 8192"),
		Entry("an unknown colour scheme", settings.Driving{Settings: archive.Settings{ColorScheme: "sepia"}}, "give light or dark"),
		Entry("a negative budget", settings.Driving{Budgets: archive.Budgets{Nodes: -1}}, "give a number from 1"),
		Entry("a URL for a host", settings.Driving{OnlyHosts: []string{"https://a.test/"}}, "is not a host"),
		Entry("a click on nothing", settings.Driving{Steps: []archive.Action{{Do: "click"}}}, "step 1 (click) needs a selector"),
		Entry("an unknown key", settings.Driving{Steps: []archive.Action{{Do: "key", Text: "Return"}}}, `step 1 presses "Return"`),
	)
})

var _ = DescribeTable("A URL", func(text, want string) {
	u, err := settings.ParseURL(text)
	if want == "" {
		Expect(err).To(MatchError(And(ContainSubstring("https://example.com/"), Not(ContainSubstring("hunter2")))))
		return
	}
	Expect(err).NotTo(HaveOccurred())
	Expect(u.String()).To(Equal(want))
},
	Entry("is written as a browser would", " HTTPS://Example.TEST:443 ", "https://example.test/"),
	Entry("keeps another port, its query and its fragment", "http://a.test:8080/p?q=1#f", "http://a.test:8080/p?q=1#f"),
	Entry("needs a scheme", "example.test", ""),
	Entry("is not a file", "file:///etc/hostname", ""),
	Entry("is not a script", "javascript:alert(1)", ""),
	Entry("needs a host", "http://", ""),
	Entry("is not quoted with its password", "ftp://user:hunter2@a.test/", ""),
)
