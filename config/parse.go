package config

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings/namelist"
)

// settingKeys may stand at the top of the file and on a page.
var settingKeys = []string{
	"target", "against", "viewports", "steps", "tolerances", "allow", "compare", "passes", "measurePerturbation", "clock", "interact",
	"allowRequests", "allowPrivateNetwork", "onlyHosts", "blockHosts", "volatileQueryKeys", "keepCookies", "caFile", "storageState",
	"scale", "locale", "timeZone", "colorScheme", "reducedMotion", "userAgent", "epoch", "seed", "maxTime", "maxBytes", "maxNodes", "maxHeight", "maxEvents",
}

// With these values a page does without the file's against, or its storageState or caFile.
const (
	ownReplay = "own-replay"
	noFile    = "none"
)

func parse(path string, data []byte) (*File, error) {
	r, file := &reader{path: path}, &File{}
	root := r.root(data)
	if root == nil {
		r.fail(1, "the file is empty; list pages, or allow entries for a TARGET")
		return nil, r.err
	}
	r.checkVersion(root)
	var pages []value
	for _, v := range r.mapping(value{root, "the file"}, append([]string{"version", "pages"}, settingKeys...)...) {
		if v.key == "pages" {
			pages = r.list(v)
		}
		r.setChecked(&file.Shared, v)
	}
	if len(pages) == 0 && file.Shared.Target != "" {
		file.Pages = []Page{file.Shared}
	}
	gates := 0
	for _, v := range pages {
		page := r.page(file.Shared, v)
		if gates += max(1, len(page.Viewports)); gates > maxGates {
			r.fail(v.Line, "the pages and their viewports make more than %d gates; split the file", maxGates)
		}
		if r.err != nil {
			break
		}
		file.Pages = append(file.Pages, page)
	}
	if r.err != nil {
		return nil, r.err
	}
	return file, nil
}

// checkVersion comes first, because a newer file's keys are not errors of its author's.
func (r *reader) checkVersion(root *yaml.Node) {
	for i := 0; root.Kind == yaml.MappingNode && i+1 < len(root.Content); i += 2 {
		if v := r.open(root.Content[i+1], "version"); sameWord(root.Content[i].Value, v.key) {
			if version := r.whole(v, 1, math.MaxInt32); version > formatVersion {
				r.fail(v.Line, "the file has version %d, and this clonegate reads up to %d; upgrade clonegate", version, formatVersion)
			}
		}
	}
}

func (r *reader) page(page Page, v value) Page {
	settings := []value{{v.Node, "target"}}
	if v.Kind != yaml.ScalarNode {
		settings = r.mapping(value{v.Node, "a page"}, append([]string{"name", "path", "url"}, settingKeys...)...)
	}
	own := map[string]bool{}
	for _, setting := range settings {
		if setting.key == "url" {
			setting.key = "target"
		}
		if own[setting.key] {
			r.fail(setting.Line, "url and target mean the same; keep one")
		}
		own[setting.key] = true
		r.setChecked(&page, setting)
	}
	switch {
	case page.Target == "":
		r.fail(v.Line, "the page has no target; give it one, or give it a path and the file a target")
	case page.Path != "" && (!isBaseURL(page.Target) || page.Against != "" && !isBaseURL(page.Against)):
		r.fail(v.Line, "a path is added to target and against, so both must be URLs with no query; give the page its own target and against")
	case page.Path == "" && own["target"] && !own["against"] && page.Against != "":
		r.fail(v.Line, "the page has its own target, so the file's against may not fit it; give it a path instead, or its own against (%s for none)", ownReplay)
	}
	return page
}

// setChecked also puts the setting on a page by itself, so that the gate's own objection to it gets a line.
func (r *reader) setChecked(page *Page, v value) {
	var alone Page
	r.set(&alone, v)
	alone.Driving.StorageState = ""
	if r.err == nil {
		_, err := pass.NewSetup(pass.Options(alone.Driving), nil)
		r.check(v, err)
		r.set(page, v)
	}
}

func (r *reader) set(p *Page, v value) {
	switch v.key {
	case "name":
		p.Name = r.text(v)
	case "target":
		p.Target = r.target(v)
	case "against":
		p.Against = ""
		if v.Value != ownReplay {
			p.Against = r.target(v)
		}
	case "path":
		if p.Path = r.text(v); !strings.HasPrefix(p.Path, "/") {
			r.fail(v.Line, "path is %q; start it with /", redact.URL(p.Path))
		}
	case "viewports":
		p.Viewports = r.viewports(v)
	case "tolerances":
		r.tolerances(&p.Tolerance, v)
	case "compare":
		p.Compare = gate.Comparison(r.oneOf(v, string(gate.Strict), string(gate.Visible)))
	case "passes":
		p.Passes = int(r.whole(v, 1, 20))
	case "measurePerturbation":
		p.MeasurePerturbation = r.flag(v)
	case "allow":
		p.Allow = slices.Clip(p.Allow)
		for _, item := range r.list(v) {
			p.Allow = append(p.Allow, r.entry(item))
		}
	default:
		r.setDriving(&p.Driving, v)
	}
}

func (r *reader) setDriving(o *capture.Options, v value) {
	lists := map[string]*[]string{"allowRequests": &o.AllowRequests, "blockHosts": &o.BlockHosts, "volatileQueryKeys": &o.VolatileQueryKeys, "keepCookies": &o.KeepCookies}
	texts := map[string]*string{"locale": &o.Settings.Locale, "timeZone": &o.Settings.TimeZone, "userAgent": &o.Settings.UserAgent, "colorScheme": &o.Settings.ColorScheme}
	files := map[string]*string{"caFile": &o.CAFile, "storageState": &o.StorageState}
	budgets := map[string]*int64{"maxNodes": &o.Budgets.Nodes, "maxHeight": &o.Budgets.Height, "maxEvents": &o.Budgets.Events}
	var err error
	switch key := v.key; {
	case lists[key] != nil:
		*lists[key] = slices.Concat(*lists[key], r.texts(v))
	case texts[key] != nil:
		*texts[key] = r.text(v)
	case files[key] != nil && v.Value == noFile:
		*files[key] = ""
	case files[key] != nil:
		*files[key] = r.fromFile(r.text(v))
	case budgets[key] != nil:
		*budgets[key] = r.whole(v, 1, 1e12)
	case key == "onlyHosts":
		o.OnlyHosts = r.texts(v)
	case key == "steps":
		o.Steps = slices.Concat(o.Steps, r.steps(v))
	case key == "allowPrivateNetwork":
		o.AllowPrivateNetwork = r.flag(v)
	case key == "interact":
		o.Interact = new(r.flag(v))
	case key == "clock":
		o.RealClock = r.oneOf(v, "virtual", "real") == "real"
	case key == "reducedMotion":
		o.Settings.ReducedMotion = map[bool]string{true: "reduce", false: "no-preference"}[r.flag(v)]
	case key == "scale":
		o.Settings.Scale = r.number(v, 0.25, 4)
	case key == "seed":
		o.Settings.Seed = uint32(r.whole(v, 1, math.MaxUint32))
	case key == "epoch":
		o.Settings.Epoch, err = pass.ParseEpoch(key, r.text(v))
	case key == "maxBytes":
		o.Budgets.Bytes, err = pass.ParseSize(key, r.text(v))
	case key == "maxTime":
		o.Budgets.WallMs = r.milliseconds(v)
	}
	r.check(v, err)
}

// fromFile takes a relative path from the file's own directory.
func (r *reader) fromFile(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.path), strings.ReplaceAll(path, `\`, "/"))
}

func (r *reader) target(v value) string {
	text := strings.TrimSpace(r.text(v))
	if !strings.Contains(text, "://") {
		return r.fromFile(text)
	}
	_, err := pass.ParseURL(text)
	r.check(v, err)
	return text
}

func (r *reader) viewports(v value) (all []Viewport) {
	for _, item := range r.list(v) {
		var size Viewport
		var err error
		if item.Kind == yaml.MappingNode {
			for _, side := range r.mapping(item, "width", "height") {
				*map[string]*int{"width": &size.Width, "height": &size.Height}[side.key] = int(r.whole(side, 1, 1e6))
			}
		} else {
			size.Width, size.Height, err = pass.ParseViewport(strings.ReplaceAll(r.text(item), "×", "x"))
		}
		var options pass.Options
		options.Settings.Width, options.Settings.Height = size.Width, size.Height
		_, outOfRange := pass.NewSetup(options, nil)
		r.check(item, cmp.Or(err, outOfRange))
		if size.Width == 0 || size.Height == 0 || slices.Contains(all, size) || len(all) == maxGates {
			r.fail(item.Line, "each viewport must have a width and a height, and be listed once")
		}
		if r.err != nil {
			return nil
		}
		all = append(all, size)
	}
	return all
}

func (r *reader) tolerances(t *gate.Tolerance, v value) {
	for _, item := range r.mapping(v, "layoutPx", "channel", "pixels") {
		switch item.key {
		case "layoutPx":
			t.LayoutPx = r.number(item, 0, 1e9)
		case "channel":
			t.Channel = int(r.whole(item, 0, 1e9))
		case "pixels":
			t.Pixels = int(r.whole(item, 0, 1e9))
		}
		r.check(item, t.Validate())
	}
}

func (r *reader) entry(v value) Entry {
	entry := Entry{Line: v.Line}
	for _, item := range r.mapping(value{v.Node, "an allow entry"}, "field", "selector", "kinds", "rationale", "category") {
		switch item.key {
		case "field":
			entry.Field = r.selector(item)
		case "selector":
			entry.Selector = r.selector(item)
		case "rationale":
			entry.Rationale = r.anyText(item)
		case "category":
			entry.Category = strings.ToLower(strings.TrimSpace(r.text(item)))
		case "kinds":
			kinds, err := namelist.Split(item.key, r.texts(item))
			r.check(item, err)
			for _, kind := range kinds {
				entry.Kinds = append(entry.Kinds, gate.Kind(strings.ToLower(kind)))
			}
		}
	}
	r.check(v, entry.Validate())
	return entry
}
