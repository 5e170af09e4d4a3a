package cdp

import (
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/emulation"
)

var chromeVersion = regexp.MustCompile(`Chrome/((\d+)[\d.]*)`)

// SetUserAgent also sets the client hints, which an override would otherwise leave empty.
func (s *Session) SetUserAgent(userAgent, language string) *Call {
	params := emulation.SetUserAgentOverrideParams{UserAgent: userAgent, AcceptLanguage: language, UserAgentMetadata: hintsOf(userAgent)}
	return Send(s, emulation.SetUserAgentOverride, params).Call
}

// hintsOf goes by the user agent alone, so that a replay on another machine gives the capture's. Other browsers have none.
func hintsOf(userAgent string) *emulation.UserAgentMetadata {
	version := chromeVersion.FindStringSubmatch(userAgent)
	if version == nil {
		return nil
	}
	brands := func(own, madeUp string) []*emulation.UserAgentBrandVersion {
		return []*emulation.UserAgentBrandVersion{{Brand: "Chromium", Version: own}, {Brand: "Not_A Brand", Version: madeUp}}
	}
	hints := &emulation.UserAgentMetadata{
		Brands: brands(version[2], "24"), FullVersionList: brands(version[1], "24.0.0.0"),
		Platform: "Linux", Architecture: "x86", Bitness: "64", Mobile: strings.Contains(userAgent, "Mobile"),
	}
	for _, platform := range [][2]string{{"Windows", "Windows"}, {"Macintosh", "macOS"}, {"CrOS", "Chrome OS"}, {"Android", "Android"}} {
		if strings.Contains(userAgent, platform[0]) {
			hints.Platform = platform[1]
		}
	}
	return hints
}
