package settings_test

import (
	"bytes"
	"context"
	"os"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

func TestSettings(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "settings")
}

func gathered(options ...gate.Option) *settings.Values {
	GinkgoHelper()
	values, err := settings.Gather(settings.Gate, options...)
	Expect(err).NotTo(HaveOccurred())
	return values
}

var _ = Describe("The table", func() {
	all := settings.In(settings.Any, settings.AsFlag|settings.AsKey|settings.AsArgument)

	It("spells no two settings alike, and can read each default", func() {
		taken := map[string]settings.Command{}
		for _, s := range all {
			for _, spelling := range []string{"key " + s.Key, "flag " + s.Flag, "argument " + s.Argument} {
				Expect(taken[spelling]).To(Or(BeZero(), Satisfy(func(others settings.Command) bool { return spelling == "flag "+s.Flag && others&s.For == 0 })), spelling)
				taken[spelling] |= s.For
			}
			if s.Default != "" {
				from := yamlfile.Of(s, s.Default)
				s.Read(&settings.Values{}, from)
				Expect(from.Err()).To(Succeed())
			}
		}
	})

	It("has a Go option for each setting of a gate, and a word in the manual for each key", func() {
		options, err := os.ReadFile("../../gate/options.go")
		Expect(err).NotTo(HaveOccurred())
		manual, err := os.ReadFile("../../docs/config.md")
		Expect(err).NotTo(HaveOccurred())
		var missing []string
		for _, s := range all {
			if s.For&settings.Gate != 0 && !bytes.Contains(options, []byte("\nfunc "+s.Go+"(")) {
				missing = append(missing, "gate."+s.Go)
			}
			if s.As&settings.AsKey != 0 && !bytes.Contains(manual, []byte("`"+s.Key+"`")) {
				missing = append(missing, s.Key+" in docs/config.md")
			}
		}
		Expect(missing).To(BeEmpty())
	})
})

var _ = Describe("Options", func() {
	It("add to a list or replace it, as its row says", func() {
		v := gathered(gate.Driving(capture.Options{BlockHosts: []string{"a.test"}}), gate.BlockHosts("b.test"), gate.OnlyHosts("c.test"), gate.OnlyHosts("d.test"))
		Expect(v.Driving).To(Equal(capture.Options{BlockHosts: []string{"a.test", "b.test"}, OnlyHosts: []string{"d.test"}}))
	})

	It("never write into a list that two pages share", func() {
		shared := settings.Values{Driving: settings.Driving{KeepCookies: make([]string, 0, 4)}}
		first, second := shared, shared
		first.Apply(gate.KeepCookies("a"))
		second.Apply(gate.KeepCookies("b"))
		Expect(first.KeepCookies).To(Equal([]string{"a"}))
	})

	It("leave to an archive what they do not set, and default the rest", func() {
		v := gathered(gate.Viewport(400, 300))
		Expect(v).To(And(HaveField("Passes", 3), HaveField("Compare", gate.Strict), HaveField("Settings", archive.Settings{Width: 400, Height: 300})))
		Expect(v.WithDefaults()).To(And(HaveField("Settings.Locale", "en-US"), HaveField("Budgets.Bytes", int64(256<<20)), HaveField("Settings.Width", 400)))
	})

	It("take a command's own default, and either spelling of behaviour", func() {
		Expect(settings.Gather(settings.Check)).To(HaveField("Compare", gate.Behaviour))
		Expect(gathered(gate.Compare("Behavior")).Compare).To(Equal(gate.Behaviour))
	})

	It("split names at commas", func() {
		Expect(settings.Driving{KeepCookies: []string{"a, b,", "c"}}.Checked()).To(HaveField("KeepCookies", []string{"a", "b", "c"}))
	})

	DescribeTable("are refused", func(complaint string, options ...gate.Option) {
		var page settings.Values
		page.Apply(options...)
		for _, all := range [][]gate.Option{options, page.For(settings.Any)} {
			_, err := settings.Gather(settings.Gate, all...)
			Expect(settings.TermsOf(GinkgoT().Context()).Error(err)).To(MatchError(ContainSubstring(complaint)))
		}
	},
		Entry("with empty text", "gate.Against is empty", gate.Against(" ")),
		Entry("with an empty list", "gate.OnlyHosts is empty", gate.OnlyHosts()),
		Entry("with an empty name", "gate.KeepCookies has an empty name", gate.KeepCookies("a,,b")),
		Entry("with no size", "0x0 is out of range", gate.Viewport(0, 0)),
		Entry("with no passes", `gate.Passes is "0"; give a number from 1 to 20`, gate.Passes(0)),
		Entry("with no time", "gate.MaxTime is", gate.MaxTime(time.Microsecond)),
		Entry("with an unknown word", `gate.Compare is "loose"`, gate.Compare("loose")),
		Entry("that would be undone", "put it first", gate.RealClock(), gate.Driving(capture.Options{})),
		Entry("that would lose a reset", "put it first", gate.ResetURL("/reset"), gate.Driving(capture.Options{})),
		Entry("that are another command's", "would have no effect", settings.Like.To("old.archive")),
		Entry("that do not go together", "gate.Out and gate.Against do not go together", gate.Out("a"), gate.Against("b")),
	)
})

var _ = DescribeTable("Advice is spelled", func(terms wording.Terms, want string) {
	Expect(terms.Sprintf("%v; %v; %v; %v", settings.MaxTime, settings.KeepCookies.Is("a", "b"), settings.Seed, settings.Tolerances)).To(Equal(want))
},
	Entry("for a command line", settings.FlagTerms, "--max-time; --keep-cookie a --keep-cookie b; --seed; tolerances in clonegate.yaml"),
	Entry("for a tool", settings.ArgumentTerms, "maxSeconds; keepCookies: [a, b]; seed in the config; tolerances in the config"),
	Entry("for Go", settings.TermsOf(context.Background()), `gate.MaxTime; gate.KeepCookies("a", "b"); gate.Seed; gate.Tolerate`),
)
