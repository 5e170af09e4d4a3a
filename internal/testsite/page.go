package testsite

import (
	"io"
	"net/http"
)

// Page builds a document from a body and an inline script. After the body comes an empty
// #out. The script can call add(text), which appends a paragraph to it, and get(url, init),
// which resolves to a response's text. The body starts on line 2. The page asks for no favicon.
func Page(body, script string) string {
	return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Test page</title><link rel="icon" href="data:,"><body>
` + body + `
<div id="out"></div>
<script>
function add(line) { document.getElementById("out").appendChild(document.createElement("p")).textContent = line; }
async function get(url, init) { return (await fetch(url, init)).text(); }
</script>
<script>` + script + `</script>
`
}

// Reply is a handler that always gives the same uncached answer.
func Reply(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Redirect is a handler that redirects to location.
func Redirect(status int, location string) http.HandlerFunc {
	return http.RedirectHandler(location, status).ServeHTTP
}

// Hang is a handler that does not answer until the client leaves or the site closes.
func Hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
