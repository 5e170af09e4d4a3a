package storagestate_test

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/settings/storagestate"
)

func TestStorageState(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "storagestate")
}

func read(text string) (*storagestate.State, error) {
	path := filepath.Join(GinkgoT().TempDir(), "state.json")
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return storagestate.Read(path)
}

func cookie(more string) string {
	return `{"cookies": [{"name": "sid", "value": "hush", ` + more + `}]}`
}

func stored(origin, more string) string {
	return `{"origins": [{"origin": "` + origin + `", "localStorage": [{"name": "token", "value": "hush"}]` + more + `}]}`
}

var _ = It("A storage state reads a number that is written as text", func() {
	state, err := read("\ufeff" + cookie(`"domain": "Shop.test", "expires": "1700000000.5", "sameSite": "lax"`))
	Expect(err).NotTo(HaveOccurred())
	Expect(state.Cookies).To(ConsistOf(storagestate.Cookie{Name: "sid", Value: "hush", Domain: "shop.test", Expires: 1700000000.5, SameSite: "Lax"}))
})

var _ = DescribeTable("A storage state is refused", func(text, cause string) {
	Expect(read(text)).Error().To(MatchError(And(ContainSubstring(cause), Not(ContainSubstring("hush")))))
},
	Entry("with an unknown part", stored("https://shop.test", `, "sessionStorage": [{"name": "hush"}]`), `holds "sessionStorage"`),
	Entry("with a database that has no version", stored("https://shop.test", `, "indexedDB": [{"name": "app"}]`), `"app", with no "version"`),
	Entry("with an unknown part", `{"cookies": [], "sessionStorage": {"a": "hush"}}`, `holds "sessionStorage"`),
	Entry("with nothing in it", `{"cookies": [], "origins": []}`, "signs nobody in"),
	Entry("with a date for a number", cookie(`"domain": "a", "expires": "hush"`), "expires; write a number"),
	Entry("with text for a flag", cookie(`"domain": "a", "secure": "hush"`), "secure; write true or false"),
	Entry("with a cookie for no site", cookie(`"path": "/"`), `neither "domain" nor "url"`),
	Entry("that is not JSON", "{\n\"cookies\": hush}", "is not JSON, from line 2"),
)

var _ = DescribeTable("A storage state", func(text, complaint string) {
	state, err := read(text)
	Expect(err).NotTo(HaveOccurred())
	err = state.CheckApplies([]*url.URL{{Scheme: "http", Host: "www.shop.test", Path: "/account"}, {Scheme: "https", Host: "api.test", Path: "/me"}}, time.Unix(2000, 0))
	if complaint == "" {
		Expect(err).NotTo(HaveOccurred())
	} else {
		Expect(err).To(MatchError(ContainSubstring(complaint)))
	}
},
	Entry("applies by a parent domain's cookie", cookie(`"domain": ".shop.test", "expires": -1`), ""),
	Entry("applies by a cookie for the page's API", cookie(`"url": "https://api.test/", "secure": true, "expires": 3000`), ""),
	Entry("applies by local storage", stored("http://WWW.shop.test:80/", `, "indexedDB": []`), ""),
	Entry("does not apply once it has expired", cookie(`"domain": ".shop.test", "expires": 1000`), "have expired (sid)"),
	Entry("does not apply to another host", cookie(`"domain": "shop.test"`), "it is for shop.test"),
	Entry("does not apply to another path", cookie(`"domain": ".shop.test", "path": "/acc"`), "it is for .shop.test/acc"),
	Entry("does not apply without https", cookie(`"domain": ".shop.test", "secure": true`), "over https"),
	Entry("does not apply to another port", stored("http://www.shop.test:3000", ""), "it is for http://www.shop.test:3000"),
)
