package pack

import (
	"bytes"
	"embed"
	"encoding/json"
	"maps"
	"slices"
	"text/template"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/suite"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"code": codeSpan, "codes": codeSpans[string]}).ParseFS(templateFiles, "templates/*"))

// briefing is what the templates say about this app.
type briefing struct {
	Name string
	suite.Settings
	Frameworks, Libraries []string
	Routes                int
	Tests                 int
	Order, Blocked, Bugs  []string
	Untested              []Untested
	Pages                 []GatedPage
	HeldOut, Weak         bool
	// Groups is the JSON of the unrelated groups of test files, when there are several.
	Groups string
}

func (p *Package) writeInstructions(blocked []string) error {
	b := briefing{
		Name: p.name(), Settings: p.Settings, Routes: len(p.Routes), Tests: len(p.Tests[Visible]), Blocked: blocked,
		Untested: p.UntestedContracts(), Pages: p.Gated(), HeldOut: len(p.Tests[HeldOut]) > 0, Weak: len(p.Tests[Weak]) > 0,
	}
	for _, framework := range p.State.Evidence.Frameworks {
		b.Frameworks = append(b.Frameworks, map[string]string{"express": "Express", "next": "Next.js"}[framework])
	}
	if app := p.State.Evidence.Package; app != nil {
		b.Libraries = slices.Sorted(maps.Keys(app.Dependencies))
	}
	for _, route := range p.tested(Visible) {
		b.Order = append(b.Order, p.TestFile(Visible, route))
	}
	for _, c := range p.State.Cases {
		if c.Unpins() {
			b.Bugs = append(b.Bugs, c.Routes...)
		}
	}
	b.Bugs = slices.Compact(slices.Sorted(slices.Values(b.Bugs)))

	outputs := map[string]string{
		"CLAUDE.md":                                   "claude.md",
		"kickoff-prompt.txt":                          "kickoff.txt",
		".claude/rules/rebuild.md":                    "rules.md",
		".claude/agents/spec-auditor.md":              "spec-auditor.md",
		".claude/skills/verify-against-spec/SKILL.md": "skill.md",
	}
	if b.HeldOut {
		outputs[".claude/agents/test-verifier.md"] = "test-verifier.md"
	}
	if groups := p.groupFiles(); len(groups) > 1 {
		text, err := json.MarshalIndent(groups, "", "  ")
		if err != nil {
			return err
		}
		b.Groups, outputs[".claude/workflows/parallel-test-fix.js"] = string(text), "workflow.js.txt"
	}
	for name, source := range outputs {
		var out bytes.Buffer
		if err := templates.ExecuteTemplate(&out, source, b); err != nil {
			return err
		}
		p.files[name] = out.Bytes()
	}
	return nil
}
