package facts

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
)

// Response is one that the page asked for and got, with the number of the checkpoint that came next.
type Response struct {
	archive.Entry
	Checkpoint int
}

// playedFile is the property whose value is an address until AddResponses has named the file by its content.
const playedFile = "file"

// AddResponses gives checkpoints the facts that only traffic shows: the headers and cookies of the site's own responses,
// and the content of the media that played. page is the address that the pass started at, and landed where it ended.
func AddResponses(checkpoints []evidence.Checkpoint, responses []Response, page, landed string) {
	start, err := url.Parse(page)
	if err != nil {
		return
	}
	own := originOf(page)
	headers, cookies, contents := make([][]evidence.Fact, len(checkpoints)), make([][]cookie, len(checkpoints)), map[string]string{}
	for _, response := range responses {
		address, err := url.Parse(response.URL)
		if err != nil || response.Status == 0 || response.Checkpoint >= len(checkpoints) {
			continue
		}
		if response.Resource == "media" && response.Status/100 == 2 && response.Outcome == archive.Answered {
			contents[own.leftOut(response.URL)] = describeFile(response.Body)
		}
		// Another site's server is the same for both sides, and only adds noise.
		if site := address.Scheme + "://" + address.Host + "/"; !strings.HasPrefix(page+"/", site) && !strings.HasPrefix(landed+"/", site) {
			continue
		}
		header := http.Header{}
		for _, line := range response.Headers {
			header.Add(line.Name, line.Value)
		}
		at := response.Checkpoint
		headers[at] = append(headers[at], own.leftOutOf(headerFacts(response.Entry, header, address, start))...)
		date, _ := http.ParseTime(header.Get("Date"))
		for _, line := range header.Values("Set-Cookie") {
			cookies[at] = append(cookies[at], parseCookie(line, response.URL, date))
		}
	}
	jar := map[string]evidence.Fact{}
	for i := range checkpoints {
		for _, c := range cookies[i] {
			jar[c.id] = newFact(Cookie, c.name, "set by the server", c.attributes)
		}
		all := slices.Concat(checkpoints[i].Facts, sorted(headers[i]), sorted(slices.Collect(maps.Values(jar))))
		for k, fact := range all {
			address, _, _ := strings.Cut(fact.Value, "#")
			if content, known := contents[address]; known && fact.Kind == Sound && fact.Property == playedFile {
				all[k].Value = content
			}
		}
		checkpoints[i].Facts = all
	}
}

func describeFile(body archive.Body) string {
	return fmt.Sprintf("a file of %d bytes, #%.8s", body.Size, body.SHA256)
}
