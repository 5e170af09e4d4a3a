package pack

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/internal/secrets"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
)

var (
	unprintable = regexp.MustCompile(`[\p{Cc}\p{Zl}\p{Zp}\x{202a}-\x{202e}\x{2066}-\x{2069}]+`)
	backticks   = regexp.MustCompile("`+")
)

// codeSpan quotes a repo's text in Markdown, so that it stays text on one line.
func codeSpan(text string) string {
	text = unprintable.ReplaceAllString(text, " ")
	fence := fenceFor(text, 1)
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

func fenceFor(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func codeSpans[T any](values []T) string {
	var spans []string
	for _, value := range values {
		spans = append(spans, codeSpan(scenario.Spell(value)))
	}
	return strings.Join(spans, ", ")
}

func (p *Package) contract(route *derive.Route) string {
	var out strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&out, "\n## %s\n\n- %s\n", title, strings.Join(lines, "\n- "))
		}
	}
	name := route.Name()
	fmt.Fprintf(&out, "# %s\n\nThe original has this %s at %s.\n", codeSpan(name),
		map[string]string{dossier.KindAPI: "route", dossier.KindPage: "page"}[route.Kind], codeSpan(fmt.Sprintf("%s:%d", route.File, route.StartLine)))
	var before []string
	for _, span := range route.Middleware {
		before = append(before, span.Name)
	}
	if len(before) > 0 {
		fmt.Fprintf(&out, "Before it run %s.\n", codeSpans(before))
	}
	if route.Condition != "" {
		fmt.Fprintf(&out, "It is mounted only if %s.\n", codeSpan(route.Condition))
	}
	for _, c := range p.State.Cases {
		if slices.Contains(c.Routes, name) {
			fmt.Fprintf(&out, "\n## Decision %s\n\n%s", codeSpan(c.ID), decision(c))
		}
	}
	section("Inputs", describeInputs(route.Inputs))
	tests := p.testsOf(Visible, name)
	var answers, notes []string
	for _, test := range tests {
		answers = append(answers, codeSpan(test.Name))
	}
	if section("Behaviour, as recorded in "+p.TestFile(Visible, name), answers); len(tests) == 0 {
		out.WriteString("\n## No test\n\nNothing checks this contract: see spec/untested-contracts.json.\n")
	} else if route.Kind == dossier.KindAPI {
		example := suite.Steps(tests[max(0, slices.IndexFunc(tests, func(s *scenario.Scenario) bool { return strings.Contains(s.Name, "plain request") }))])
		fmt.Fprintf(&out, "\n## Example\n\n%[1]sjs\n%[2]s%[1]s\n", fenceFor(example, 3), example)
	}
	gated := p.Gated()
	for _, page := range p.Pages {
		if page.Route != route || page.Test.HeldOut || !page.Shown {
			continue
		}
		var lines []string
		if at := slices.IndexFunc(gated, func(g GatedPage) bool { return g.Archive == page.Archive }); at >= 0 {
			lines = append(lines, "Screenshot: "+gated[at].Screenshot, "Archive, with its markup and styles: "+page.Archive)
		}
		for _, text := range page.Texts {
			lines = append(lines, fmt.Sprintf("%s is %s: %s", codeSpan(text.Text), map[bool]string{true: "dynamic", false: "static"}[text.Dynamic], text.Why))
		}
		for _, text := range page.Scripted {
			lines = append(lines, codeSpan(secrets.Masker{}.Mask(text))+" is added in the browser, so only the gate checks it")
		}
		section(codeSpan(page.Test.Name), lines)
	}
	for _, note := range route.Notes {
		notes = append(notes, codeSpan(note))
	}
	section("Limits", notes)
	return out.String()
}

func describeInputs(route *inputs.Route) (lines []string) {
	for _, field := range route.Fields() {
		facts := []string{fmt.Sprintf("%s %s", field.Place, codeSpan(field.Name())), cmp.Or(field.Format, field.Kind)}
		if len(field.Choices) > 0 && !secrets.IsName(field.Key()) && field.Place != inputs.Header {
			facts = append(facts, "compared with "+codeSpans(field.Choices))
		}
		if len(field.Patterns) > 0 {
			facts = append(facts, "tested with "+codeSpans(field.Patterns))
		}
		if facts = append(facts, field.Measured...); field.Guess == 0 {
			lines = append(lines, secrets.Masker{}.Mask(strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), "; ")))
		}
	}
	return lines
}
