package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/settings/namelist"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

// settingKeys may stand at the top of the file and on a page.
func settingKeys(more ...string) []string {
	keys := append(more, "target")
	for _, s := range settings.In(settings.Any, settings.AsKey) {
		keys = append(keys, s.Key)
	}
	return keys
}

func parse(path string, data []byte) (*File, error) {
	root := yamlfile.Parse(path, data, "indent with spaces, and put a selector or a field in quotes", "list pages, or allow entries for a TARGET")
	root.CheckVersion(formatVersion, "clonegate")
	file := &File{}
	var pages []yamlfile.Value
	for _, v := range root.Mapping(settingKeys("version", "pages", "webServer")...) {
		if v.Key == "pages" {
			pages = v.List()
		}
		if v.Key == "webServer" {
			file.WebServer = readWebServer(v)
		}
		file.Shared.set(v)
	}
	if len(pages) == 0 && file.Shared.Target != "" {
		file.Pages = []Page{file.Shared}
	}
	gates := 0
	for _, v := range pages {
		page := readPage(file.Shared, v)
		gates += max(1, len(page.Viewports))
		if gates > maxGates {
			v.Fail("the pages and their viewports make more than %d gates; split the file", maxGates)
		}
		if root.Err() != nil {
			break
		}
		file.Pages = append(file.Pages, page)
	}
	return file, root.Err()
}

func readPage(page Page, v yamlfile.Value) Page {
	v.Key = "target"
	items := []yamlfile.Value{v}
	if v.Kind != yaml.ScalarNode {
		items = v.Called("a page").Mapping(settingKeys("name", "path", "url")...)
	}
	own := map[string]bool{}
	for _, item := range items {
		if item.Key == "url" {
			item.Key = "target"
		}
		if own[item.Key] {
			item.Fail("url and target mean the same; keep one")
		}
		own[item.Key] = true
		page.set(item)
	}
	switch {
	case page.Target == "":
		v.Fail("the page has no target; give it one, or give it a path and the file a target")
	case page.Path != "" && (!isBaseURL(page.Target) || page.Against != "" && !isBaseURL(page.Against)):
		v.Fail("a path is added to target and against, so both must be URLs with no query; give the page its own target and against")
	case page.Path == "" && own["target"] && !own["against"] && page.Against != "":
		v.Fail("the page has its own target, so the file's against may not fit it; give it a path instead, or its own against (%s for none)", settings.OwnReplay)
	}
	return page
}

func (p *Page) set(v yamlfile.Value) {
	switch v.Key {
	case "name":
		p.Name = v.Text()
	case "target":
		p.Target = settings.ReadTarget(v)
	case "path":
		p.Path = v.Text()
		if !strings.HasPrefix(p.Path, "/") {
			v.Fail("path is %q; start it with /", redact.URL(p.Path))
		}
	case settings.Allow.Key:
		p.Allow = slices.Clip(p.Allow)
		var added []gate.Allow
		for _, item := range v.List() {
			entry := readEntry(item)
			p.Allow, added = append(p.Allow, entry), append(added, entry.Allow)
		}
		p.Apply(gate.Allowing(added...))
	default:
		for _, s := range settings.In(settings.Any, settings.AsKey) {
			if s.Key == v.Key {
				s.Read(&p.Values, v)
			}
		}
	}
}

func readEntry(v yamlfile.Value) Entry {
	entry := Entry{Line: v.Line}
	for _, item := range v.Called("an allow entry").Mapping("field", "selector", "kinds", "rationale", "category") {
		switch item.Key {
		case "field":
			entry.Field = item.Selector()
		case "selector":
			entry.Selector = item.Selector()
		case "rationale":
			entry.Rationale = item.AnyText()
		case "category":
			entry.Category = strings.ToLower(strings.TrimSpace(item.Text()))
		case "kinds":
			kinds, err := namelist.Split(wording.Setting(item.Key), item.Texts())
			item.Check(err)
			for _, kind := range kinds {
				entry.Kinds = append(entry.Kinds, gate.Kind(strings.ToLower(kind)))
			}
		}
	}
	v.Check(entry.Validate())
	return entry
}
