package record_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/record"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
)

var facts = record.Facts{
	Now:      time.Date(2030, 5, 6, 0, 0, 0, 0, time.UTC),
	InSource: func(string) bool { return false },
	Withheld: func(text string) bool { return text == "hush" },
	Unpinned: func(route string) bool { return route == "GET /buggy" },
}

// recorded makes a one-step scenario with a recording for each body. TAG stands for the run's tag.
func recorded(route string, bodies ...string) *scenario.Scenario {
	step := &scenario.Step{Route: route, Method: "GET", Path: scenario.Text{"/"}}
	s := &scenario.Scenario{Route: route, Steps: []*scenario.Step{step}}
	for _, text := range bodies {
		run := scenario.NewRun("")
		body, err := scenario.Decode([]byte(strings.ReplaceAll(text, "TAG", run.Tag)))
		Expect(err).NotTo(HaveOccurred())
		object := scenario.Object{}.With("headers", scenario.Object{}).With("cookies", scenario.Object{}).With("body", body)
		run.Responses[step] = scenario.Response{Status: 200, Body: body, Object: object}
		s.Runs = append(s.Runs, run)
	}
	return s
}

func token(made, ends int) string {
	return `"eyJ0.` + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"iat":%d,"exp":%d}`, made, ends)) + `.c2ln"`
}

var _ = It("Match notices a token that is valid for another time", func() {
	s, other := recorded("GET /", token(100, 3700), token(105, 3705)), recorded("GET /", token(100, 1900))
	record.Expect([]*scenario.Scenario{s}, facts)
	run := other.Runs[0]
	run.Responses[s.Steps[0]] = run.Responses[other.Steps[0]]
	Expect(record.Match(s, run, func(*scenario.PageText, string) string { return "" })).To(HaveField("Got", "30"))
})

var _ = DescribeTable("Expect asserts", func(first, second, want string) {
	s := recorded("GET /", first, second)
	Expect(record.Expect([]*scenario.Scenario{s}, facts)).To(BeEmpty())
	Expect(suite.Steps(s)).To(ContainSubstring(fmt.Sprintf("expect(read.body).toStrictEqual(%s);", want)))
},
	Entry("a steady value exactly", `{"a":[1,"b",null]}`, `{"a":[1,"b",null]}`, `{ a: [1, 'b', null] }`),
	Entry("an echo by relation", `"Hi, TAG"`, `"Hi, TAG"`, "`Hi, ${app.tag}`"),
	Entry("a time by format", `"2030-05-06T01:02:03.004Z"`, `"2030-05-06T01:02:04.000Z"`, `time`),
	Entry("a token by how long it is valid", token(100, 3700), token(105, 3705), `jwtValidFor({ minutes: 60 })`),
	Entry("a token with no end by format", token(100, 0), token(105, 0), `jwt`),
	Entry("today's date by format", `"2030-05-06"`, `"2030-05-06"`, `expect.stringMatching(/^[\d.]+-[\d.]+-[\d.]+$/)`),
	Entry("a fixed date exactly", `"2001-05-06"`, `"2001-05-06"`, `'2001-05-06'`),
	Entry("a secret only by type", `"hush"`, `"hush"`, `expect.any(String)`),
	Entry("a shared list by what stays in it", `[{"id":1}]`, `[{"id":1},{"id":2}]`, `listing({ includes: [{ id: 1 }] })`),
	Entry("a count by its list", `{"count":0,"all":[]}`, `{"count":1,"all":[2]}`, `{ count: read.body.all.length, all: listing({}) }`),
)

var _ = Describe("Expect", func() {
	It("pins nothing of a route that has a bug", func() {
		s := recorded("GET /buggy", `1`, `1`)
		record.Expect([]*scenario.Scenario{s}, facts)
		Expect(suite.Steps(s)).NotTo(ContainSubstring("expect("))
	})

	It("does not refer to a repeated step", func() {
		s := recorded("GET /", `"first-id"`, `"other-id"`)
		bulk := &scenario.Step{Method: "POST", Repeat: 2, Setup: true}
		for _, run := range s.Runs {
			run.Responses[bulk] = run.Responses[s.Steps[0]]
		}
		s.Steps = append([]*scenario.Step{bulk}, s.Steps...)
		record.Expect([]*scenario.Scenario{s}, facts)
		Expect(suite.Steps(s)).NotTo(ContainSubstring("given.body"))
	})

	It("gives up on a status that varies", func() {
		s := recorded("GET /", `1`, `1`)
		s.Runs[1].Responses[s.Steps[0]] = scenario.Response{Status: 409}
		Expect(record.Expect([]*scenario.Scenario{s}, facts)).To(HaveKeyWithValue(s, ContainSubstring("409")))
	})
})
