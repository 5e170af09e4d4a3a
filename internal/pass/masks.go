package pass

import (
	"net/http"
	"slices"

	"github.com/clonegate/clonegate/archive"
)

// editor returns what the proxy does to each body: masks come first, so that the code is read as the page got it. It is nil if there is nothing to do.
func (spec Spec) editor(code *servedCode, fail func(error)) func(archive.Entry, []byte) []byte {
	masks := spec.Setup.masks
	if spec.Code == nil && len(masks) == 0 {
		return nil
	}
	return func(entry archive.Entry, body []byte) []byte {
		if entry.Resource == "document" && entry.Status == http.StatusOK {
			if err := masks.CheckPage(body); err != nil {
				fail(fatal{err})
			}
		}
		// A script or a style sheet may be held to a hash.
		if slices.Contains([]string{"document", "fetch", "xhr"}, entry.Resource) {
			body = masks.Apply(body)
		}
		if spec.Code == nil {
			return body
		}
		return code.serve(entry, body)
	}
}
