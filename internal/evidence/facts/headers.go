package facts

import (
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/redact"
)

// protectiveHeaders count on every response, each as a list whose order and letter case mean nothing.
var protectiveHeaders = strings.Fields(`x-content-type-options cross-origin-resource-policy timing-allow-origin
	access-control-allow-origin access-control-allow-credentials access-control-allow-methods access-control-allow-headers access-control-expose-headers`)

// documentHeaders are such lists too, and count on documents and data.
var documentHeaders = strings.Fields(`x-frame-options strict-transport-security cross-origin-opener-policy cross-origin-embedder-policy
	origin-agent-cluster document-policy clear-site-data content-language accept-ch x-robots-tag`)

// assetGroups name the files that a build renames, splits and joins.
var assetGroups = map[string]string{"script": "scripts", "stylesheet": "style sheets", "image": "pictures", "font": "fonts", "media": "media"}

// headerFacts lists what a browser acts on in one response. page is the address that the pass started at.
func headerFacts(entry archive.Entry, header http.Header, address, page *url.URL) []evidence.Fact {
	target := assetGroups[entry.Resource]
	isAsset := target != ""
	switch {
	case isAsset:
	case entry.Resource == "document" && address.Path == page.Path, entry.Resource == "document" && address.Path == "/" && page.Path == "":
		target = "page"
	case slices.Contains([]string{"document", "fetch", "xhr", "eventsource"}, entry.Resource):
		target = entry.Method + " " + address.EscapedPath()
	default:
		return nil
	}
	// Where only one side asked, or was refused, the request is the difference.
	all := []evidence.Fact{premise(Header, target, strconv.Itoa(entry.Status/100))}
	add := func(name, value string) {
		if value != "" {
			all = append(all, newFact(Header, target, name, value))
		}
	}
	line := func(name string) string { return strings.Join(header.Values(name), ", ") }
	for _, name := range protectiveHeaders {
		add(name, sortedList(line(name)))
	}
	if isAsset {
		return all
	}
	for _, name := range documentHeaders {
		add(name, sortedList(line(name)))
	}
	for _, name := range []string{"content-security-policy", "content-security-policy-report-only"} {
		all = append(all, policyFacts(newFact(Header, target, name, line(name)))...)
	}
	for feature := range strings.SplitSeq(line("permissions-policy"), ",") {
		if name, allowed, found := strings.Cut(feature, "="); found {
			add("permissions-policy "+strings.TrimSpace(name), cmp.Or(sortedList(strings.Trim(allowed, "() ")), "nobody"))
		}
	}
	// Of several referrer policies the last one that the browser knows holds.
	add("referrer-policy", strings.ToLower(strings.ReplaceAll(line("referrer-policy"), " ", "")))
	add("refresh", redact.Rules{}.Header("refresh", line("refresh")))
	add("content-disposition", dispositionOf(line("content-disposition")))
	add("cache-control", cachingOf(line("cache-control")))
	for _, link := range describingLink.FindAllStringSubmatch(line("link"), -1) {
		add("link "+strings.ToLower(link[2]), redact.URL(link[1]))
	}
	if entry.Status/100 == 2 {
		mediaType, _, _ := strings.Cut(line("content-type"), ";")
		add("content-type", strings.ToLower(strings.TrimSpace(mediaType)))
	}
	return all
}

var describingLink = regexp.MustCompile(`(?i)<([^>]*)>[^,<]*?\brel="?(canonical|alternate|next|prev)\b`)

func sortedList(line string) string {
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r == ',' || r == ';' || r == ' ' || r == '\t' })
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

func dispositionOf(line string) string {
	disposition, parameters, err := mime.ParseMediaType(line)
	switch {
	case err != nil:
		return line
	case parameters["filename"] != "":
		return disposition + " named " + parameters["filename"]
	}
	return strings.TrimPrefix(disposition, "inline")
}

var freshFor = regexp.MustCompile(`(^| )max-age=0*[1-9]`)

// cachingOf keeps what a browser does, since caches on the way count the seconds down. It is empty where the browser asks again.
func cachingOf(line string) string {
	switch list := sortedList(line); {
	case strings.Contains(list, "no-store"):
		return "not stored"
	case freshFor.MatchString(list) && !strings.Contains(list, "no-cache"):
		return "used again without asking"
	}
	return ""
}

var nonceOrHash = regexp.MustCompile(`(?i)^'(nonce|sha256|sha384|sha512)-[\w+/=-]+'$`)

// policyFacts gives a fact for each directive of the content security policies in a fact's value.
// Nonces change with each answer and hashes with each build, so they count by their sort.
func policyFacts(policies evidence.Fact) (all []evidence.Fact) {
	for policy := range strings.SplitSeq(strings.Trim(policies.Value, `"`), ",") {
		seen := map[string]bool{}
		for directive := range strings.SplitSeq(policy, ";") {
			words := strings.Fields(directive)
			// A browser goes by the first of two with one name.
			if len(words) == 0 || seen[strings.ToLower(words[0])] {
				continue
			}
			name, sources := strings.ToLower(words[0]), words[1:]
			seen[name] = true
			for i, source := range sources {
				source, _, _ = strings.Cut(nonceOrHash.ReplaceAllString(source, "'$1-…'"), "?")
				if strings.HasPrefix(source, "'") {
					source = strings.ToLower(source)
				}
				sources[i] = source
			}
			slices.Sort(sources)
			all = append(all, newFact(policies.Kind, policies.Target, strings.TrimSpace(policies.Property+" "+name), cmp.Or(strings.Join(slices.Compact(sources), " "), "on")))
		}
	}
	return all
}
