package pack

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/derive"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/inputs"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
)

func TestUnproven(t *testing.T) {
	type answer struct {
		route, folder string
		status        int
		body          any
		location      string
	}
	object := func(key string, value any) scenario.Object { return scenario.Object{{Key: key, Value: value}} }
	none, one := []any{}, []any{"a"}
	for name, c := range map[string]struct {
		answers []answer
		want    string
	}{
		"a success":                   {[]answer{{"GET /a", Visible, 401, nil, ""}, {"GET /a", Visible, 200, one, ""}}, ""},
		"only refusals":               {[]answer{{"GET /a", Visible, 401, nil, ""}}, "GET /a: No trusted test saw it succeed"},
		"a weak success":              {[]answer{{"GET /a", Visible, 401, nil, ""}, {"GET /a", Weak, 200, one, ""}}, "saw it succeed"},
		"an error with status 200":    {[]answer{{"POST /a", Visible, 200, object("success", false), ""}}, "saw it succeed"},
		"a redirect to the login":     {[]answer{{"POST /a", Visible, 302, nil, "/login"}}, "saw it succeed"},
		"a redirect after a form":     {[]answer{{"POST /a", Visible, 302, nil, "/thanks"}}, ""},
		"an empty list":               {[]answer{{"GET /a", Visible, 200, none, ""}}, "item in its body,"},
		"an empty map":                {[]answer{{"GET /a", Visible, 200, scenario.Object{}, ""}}, "item in its body,"},
		"a list that is filled later": {[]answer{{"GET /a", Visible, 200, none, ""}, {"GET /a", HeldOut, 200, one, ""}}, ""},
		"a list of others' items":     {[]answer{{"GET /a", Visible, 200, scenario.Listing{Length: -1, Own: none}, ""}}, "item in its body,"},
		"an empty list in an item":    {[]answer{{"GET /a", Visible, 200, scenario.Listing{Own: []any{object("tags", none)}}, ""}}, "body[].tags,"},
		"another route's list":        {[]answer{{"GET /a", Visible, 200, object("items", none), ""}, {"GET /b", Visible, 200, object("items", one), ""}}, "GET /a: "},
		"a new item's empty list":     {[]answer{{"POST /a", Visible, 201, object("tags", none), ""}, {"GET /a", Visible, 200, object("tags", one), ""}}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := &Package{State: &dossier.State{}, Tests: map[string][]*scenario.Scenario{}}
			for _, a := range c.answers {
				method, path, _ := strings.Cut(a.route, " ")
				p.Routes = append(p.Routes, &derive.Route{Route: dossier.Route{Method: method, Path: path}, Inputs: &inputs.Route{}})
				step := &scenario.Step{Route: a.route, Method: method}
				p.Tests[a.folder] = append(p.Tests[a.folder], &scenario.Scenario{Route: a.route, Steps: []*scenario.Step{step}, Expected: map[*scenario.Step]scenario.Expectation{
					step: {Status: a.status, Body: a.body, Headers: object("location", a.location)},
				}})
			}
			var found []string
			for _, unproven := range p.Unproven() {
				found = append(found, unproven.Route+": "+unproven.Reason)
			}
			if c.want == "" {
				NewWithT(t).Expect(found).To(BeEmpty())
			} else {
				NewWithT(t).Expect(found).To(ConsistOf(ContainSubstring(c.want)))
			}
		})
	}
}

func TestAnUnresolvedRouteIsUnproven(t *testing.T) {
	p := &Package{State: &dossier.State{}}
	p.State.Evidence.Unresolved = []dossier.Problem{{File: "app.js", Line: 7, Reason: "its path is not known"}}
	NewWithT(t).Expect(p.Unproven()).To(ConsistOf(HaveField("Reason", HavePrefix("app.js:7 "))))
}
