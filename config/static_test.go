package config

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/fstest"

	"github.com/onsi/gomega"
)

func TestAFolderIsServedAsAStaticHostWould(t *testing.T) {
	g, dir, files := gomega.NewWithT(t), t.TempDir(), fstest.MapFS{}
	for _, name := range []string{"index.html", "about.html", "docs/index.html", ".env", ".git/config"} {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	g.Expect(os.CopyFS(dir, files)).To(gomega.Succeed())
	for path, want := range map[string]string{
		"/": "index.html", "/index.html": "index.html", "/about": "about.html", "/docs/": "docs/index.html", "/docs": `href="/docs/"`, "/orders/7": "index.html",
		"/gone.js": "404", "/.env": "404", "/docs/../.git/config": "404",
	} {
		answer, request := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
		request.Header.Set("Accept", "text/html")
		folder{http.Dir(dir)}.ServeHTTP(answer, request)
		g.Expect(answer.Body.String()).To(gomega.ContainSubstring(want), path)
	}
}
