package config

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/sys/mediatype"
)

// serveFolder serves files as a static host does, but none that is hidden.
func serveFolder(listener net.Listener, dir string) (stop func(), err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		listener.Close()
		return nil, fmt.Errorf("webServer's folder %s is not there; correct it, or give a build that makes it", dir)
	}
	server := &http.Server{Handler: folder{http.Dir(dir)}, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return func() { server.Close() }, nil
}

type folder struct{ files http.Dir }

func (f folder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := path.Clean("/" + r.URL.Path)
	index := path.Join(name, "index.html")
	switch {
	case strings.Contains(name, "/.") && !strings.HasPrefix(name, "/.well-known/"):
		http.NotFound(w, r)
	case f.has(name):
		f.send(w, r, name)
	case f.has(index) && !strings.HasSuffix(r.URL.Path, "/"):
		http.Redirect(w, r, name+"/", http.StatusMovedPermanently)
	case f.has(index):
		f.send(w, r, index)
	case f.has(name + ".html"):
		f.send(w, r, name+".html")
	case f.has("/404.html"):
		file, _ := f.files.Open("/404.html")
		defer file.Close()
		w.Header().Set("Content-Type", mediatype.Of("404.html"))
		w.WriteHeader(http.StatusNotFound)
		_, _ = io.Copy(w, file)
	case path.Ext(name) == "" && strings.Contains(r.Header.Get("Accept"), "text/html"):
		// The app's own script may know the route.
		f.send(w, r, "/index.html")
	default:
		http.NotFound(w, r)
	}
}

func (f folder) has(name string) bool {
	file, err := f.files.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}

func (f folder) send(w http.ResponseWriter, r *http.Request, name string) {
	file, err := f.files.Open(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close()
	w.Header().Set("Content-Type", mediatype.Of(name))
	http.ServeContent(w, r, name, time.Time{}, file)
}
