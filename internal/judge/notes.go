package judge

import (
	"net/http"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// noteRedaction says, of a report with residuals, where the archive's own redaction may be their cause.
func noteRedaction(report *Report, a *archive.Archive, terms wording.Terms) {
	if len(report.Residual) == 0 {
		return
	}
	if a.Environment.LoggedIn {
		report.Notes = append(report.Notes, "the archive holds none of the cookies and local storage that the storage state gave the page, so a page that reads them replays differently")
	}
	advice := "an archive keeps no credentials, so the page saw " + redact.Placeholder + " in place of one"
	if names := readableCookies(a); len(names) > 0 {
		advice = terms.Sprintf("scripts can read cookies whose values the archive does not keep; if they are no secret, capture again with %v", settings.KeepCookies.Is(names...))
		report.Notes = append(report.Notes, advice)
	}
	for i, f := range report.Residual {
		if f.Note == "" && strings.Contains(f.Live, redact.Placeholder) != strings.Contains(f.Replay, redact.Placeholder) {
			report.Residual[i].Note = advice
		}
	}
}

// readableCookies names the redacted cookies that are not HttpOnly.
func readableCookies(a *archive.Archive) (names []string) {
	for _, entry := range a.Entries {
		for _, header := range entry.Headers {
			if !strings.EqualFold(header.Name, "Set-Cookie") {
				continue
			}
			if cookie, err := http.ParseSetCookie(header.Value); err == nil && !cookie.HttpOnly && cookie.Value == redact.Placeholder && !slices.Contains(names, cookie.Name) {
				names = append(names, cookie.Name)
			}
		}
	}
	return names
}
