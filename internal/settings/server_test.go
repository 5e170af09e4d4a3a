package settings_test

import (
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/step"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

var _ = Describe("A server's settings", func() {
	read := func(s *settings.Setting, text string) (*settings.Values, error) {
		values, from := &settings.Values{}, yamlfile.Parse(filepath.Join("site", "clonegate.yaml"), []byte(text), "", "")
		s.Read(values, from.Mapping(s.Key)[0])
		return values, from.Err()
	}

	It("have the same steps in a file as in Go", func() {
		values, err := read(settings.Steps.Setting, `steps: [{fill: Ann, selector: a}, {secret: CLONEGATE_PIN, selector: a}, {select: Red, selector: a}, {check: a}, {uncheck: a},
  {upload: cv.pdf, selector: a}, {expect: Saved, selector: a}, {key: Control+k}, {goto: /cart}, {back: true}, {reload: true}]`)
		Expect(err).NotTo(HaveOccurred())
		file := filepath.Join("site", "cv.pdf")
		Expect(values.Steps).To(Equal(gathered(gate.Steps(step.Fill("a", "Ann"), step.Secret("a", "CLONEGATE_PIN"), step.Select("a", "Red"), step.Check("a"), step.Uncheck("a"),
			step.Upload("a", file), step.Expect("a", "Saved"), step.Key("Control+k"), step.Goto("/cart"), step.Back(), step.Reload())).Steps))
		Expect(values.Paths()).To(ConsistOf(file))
	})

	It("read a variant, and name its files", func() {
		values, err := read(settings.Variants.Setting, "variants: [{name: empty, cookies: {flag: on}, stubs: {GET /api/cart: empty.json}}]")
		Expect(err).NotTo(HaveOccurred())
		Expect(values.Variants).To(ConsistOf(HaveField("Cookies", HaveKeyWithValue("flag", "on"))))
		Expect(values.Paths()).To(ConsistOf(filepath.Join("site", "empty.json")))
	})

	DescribeTable("are refused", func(s *settings.Setting, text, complaint string) {
		_, err := read(s, text)
		Expect(err).To(MatchError(ContainSubstring(complaint)))
	},
		Entry("with another program's secret", settings.Steps.Setting, "steps: [{secret: HOME, selector: a}]", "begins with CLONEGATE_"),
		Entry("with a reset on one host", settings.ResetURL.Setting, "resetUrl: http://127.0.0.1/reset", "must be a path"),
		Entry("with a mask that has no reason", settings.Masks.Setting, `masks: [{pattern: 'at (\d+)'}]`, "no rationale"),
		Entry("with a mask that has no pattern", settings.Masks.Setting, `masks: [{rationale: why}]`, "where there is no text"),
		Entry("with a variant that changes nothing", settings.Variants.Setting, "variants: [{name: a}]", "changes nothing"),
		Entry("with two variants of one name", settings.Variants.Setting, "variants: [{name: a, locale: de}, {name: a, locale: fr}]", "two variants"),
		Entry("with a stub that names no request", settings.Variants.Setting, "variants: [{name: a, stubs: {/cart: a.json}}]", "GET /api/cart"),
	)
})
