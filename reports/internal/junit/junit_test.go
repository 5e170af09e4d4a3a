package junit

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("JUnit XML", func() {
	It("gives no two cases one name", func() {
		var out strings.Builder
		Expect(Write(&out, "all", Suite{Name: "one", Cases: []Case{{Name: "a"}, {Name: "a (2)"}, {Name: "a"}}})).To(Succeed())
		Expect(out.String()).To(MatchRegexp(`(?s)name="a" .*name="a \(2\)" .*name="a \(3\)" `))
	})

	It("counts outcomes and keeps hostile text as text", func() {
		var out strings.Builder
		Expect(Write(&out, "all", Suite{Name: "one", Cases: []Case{
			{Name: "passes", Duration: 1500 * time.Millisecond},
			{Name: "<b>\x1b", Outcome: Failure, Type: "T", Message: `"m"`, Detail: "]]>\x00\nnext"},
			{Name: "errs", Class: "other", Outcome: Error},
			{Name: "skips", Outcome: Skipped},
		}})).To(Succeed())
		Expect(out.String()).To(Equal(`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="all" tests="4" failures="1" errors="1" skipped="1" time="1.500">
  <testsuite name="one" tests="4" failures="1" errors="1" skipped="1" time="1.500">
    <testcase name="passes" classname="one" time="1.500"></testcase>
    <testcase name="&lt;b&gt;\u001b" classname="one" time="0.000">
      <failure type="T" message="&#34;m&#34;">]]&gt;\u0000&#xA;next</failure>
    </testcase>
    <testcase name="errs" classname="other" time="0.000">
      <error></error>
    </testcase>
    <testcase name="skips" classname="one" time="0.000">
      <skipped></skipped>
    </testcase>
  </testsuite>
</testsuites>
`))
	})
})
