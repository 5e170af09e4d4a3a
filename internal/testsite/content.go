package testsite

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/sys/mediatype"
)

// serveContent answers from Files or Dir, with ranges and without validators, so an edit shows at once.
func (c Config) serveContent(w http.ResponseWriter, r *http.Request, edited bool) {
	name := r.URL.Path
	var content io.ReadSeeker
	if text, ok := c.Files[name]; ok {
		content = strings.NewReader(text)
	} else {
		if strings.HasSuffix(name, "/") {
			name += "index.html"
		}
		file, err := c.open(name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		defer file.Close()
		content = file
	}
	if edited && mediatype.IsText(typeOf(name)) {
		text, err := io.ReadAll(content)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		content = strings.NewReader(c.edit(string(text)))
	}
	w.Header().Set("Content-Type", typeOf(name))
	w.Header().Set("Cache-Control", "no-store")
	for key, values := range c.Header {
		w.Header()[http.CanonicalHeaderKey(key)] = values
	}
	http.ServeContent(w, r, name, time.Time{}, content)
}

func (c Config) open(name string) (http.File, error) {
	if c.Dir == "" {
		return nil, fs.ErrNotExist
	}
	file, err := http.Dir(c.Dir).Open(name)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || info.IsDir() {
		file.Close()
		return nil, fs.ErrNotExist
	}
	return file, nil
}

func typeOf(name string) string {
	if path.Ext(name) == "" {
		name += ".html"
	}
	return mediatype.Of(name)
}

func (c Config) edit(text string) string {
	for _, edit := range c.Edits {
		text = strings.ReplaceAll(text, edit.From, edit.To)
	}
	return text
}

func (c Config) checkEdits() error {
	if len(c.Edits) == 0 {
		return errors.New("the site has no edits to switch on")
	}
	texts, err := c.texts()
	if err != nil {
		return err
	}
	for _, edit := range c.Edits {
		if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, edit.From) }) {
			return fmt.Errorf("the edit of %q matches nothing in the site", edit.From)
		}
		for i, text := range texts {
			texts[i] = strings.ReplaceAll(text, edit.From, edit.To)
		}
	}
	return nil
}

// texts returns the content of each file that an edit can reach.
func (c Config) texts() ([]string, error) {
	files := maps.Clone(c.Files)
	maps.DeleteFunc(files, func(name, _ string) bool { return !mediatype.IsText(typeOf(name)) })
	texts := slices.Collect(maps.Values(files))
	if c.Dir == "" {
		return texts, nil
	}
	dir := os.DirFS(c.Dir)
	err := fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !mediatype.IsText(typeOf(name)) {
			return err
		}
		text, err := fs.ReadFile(dir, name)
		texts = append(texts, string(text))
		return err
	})
	return texts, err
}
