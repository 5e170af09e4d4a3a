package drive

import (
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/settings/storagestate"
)

// storedCookies returns a state's cookies as the protocol takes them.
func storedCookies(s *storagestate.State) (all []cdp.Params) {
	if s == nil {
		return nil
	}
	for _, c := range s.Cookies {
		cookie := cdp.Params{"name": c.Name, "value": c.Value, "httpOnly": c.HTTPOnly, "secure": c.Secure}
		for name, value := range map[string]string{"domain": c.Domain, "path": c.Path, "url": c.URL, "sameSite": c.SameSite} {
			if value != "" {
				cookie[name] = value
			}
		}
		if c.Expires > 0 {
			cookie["expires"] = c.Expires
		}
		if c.PartitionKey != "" {
			// Playwright, too, takes a cookie that does not say for a third party's.
			cookie["partitionKey"] = cdp.Params{"topLevelSite": c.PartitionKey, "hasCrossSiteAncestor": c.CrossSiteAncestor == nil || *c.CrossSiteAncestor}
		}
		all = append(all, cookie)
	}
	return all
}

// withLocalStorage returns the driver's script, followed by a call that fills local storage if there is any.
func withLocalStorage(driver string, s *storagestate.State) []string {
	if s == nil || len(s.Origins) == 0 {
		return []string{driver}
	}
	return []string{driver, callText("restoreStorage", s.Origins)}
}
