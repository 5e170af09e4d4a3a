package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/internal/source"
)

// private are the names of files that tend to hold secrets or real data.
var private = []string{
	".env*", "*.env", ".npmrc", ".yarnrc*", ".netrc", ".pgpass", ".git-credentials", ".htpasswd", ".aws", ".ssh", ".kube", ".dev.vars",
	"*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "id_rsa*", "id_ecdsa*", "id_ed25519*", "*.tfvars", "*.tfstate*",
	"*service*account*.json", "*firebase-adminsdk*.json", "client_secret*.json", "credentials.json", "secrets.json", "secrets.y*ml",
	"*.sqlite", "*.sqlite3", "*.sqlite-*", "*.db", "*.db-*", "*.rdb",
}

// IsPrivate reports whether a file or folder of this name is kept out of every copy.
func IsPrivate(name string) bool {
	return slices.ContainsFunc(private, func(pattern string) bool {
		matched, _ := path.Match(pattern, strings.ToLower(name))
		return matched
	})
}

var (
	// built matches what git ignores because a tool makes it.
	built = regexp.MustCompile(`\.(wasm|node|css|d\.ts)$|\.gen(erated)?\.[cm]?[jt]sx?$|(^|/)(generated|__generated__|\.yarn)/|(^|/)\.pnp\.`)
	// compiled matches what a compiler writes, by its name without the extension.
	compiled = regexp.MustCompile(`^(.*)\.[cm]?jsx?(\.map)?$`)
)

// isBuilt tells a tool's output from what people or the running app put under root. Data can be a .js file too.
func isBuilt(root, name string) bool {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(root, name))
		return err == nil
	}
	code := compiled.FindStringSubmatch(name)
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		folder := path.Base(dir)
		isOutput := folder == "dist" || folder == "build" || code != nil && (folder == "out" || folder == "lib" || folder == "public")
		if isOutput && (path.Dir(dir) == "." || exists(path.Join(path.Dir(dir), "package.json"))) {
			return true
		}
	}
	return built.MatchString(name) || code != nil && (exists(code[1]+".ts") || exists(code[1]+".tsx"))
}

// holdsData reports whether a file or folder under root may hold secrets or real data.
func holdsData(root, name string, entry fs.DirEntry, git *source.GitFiles) bool {
	return IsPrivate(entry.Name()) ||
		entry.Type().IsRegular() && (git.Ignores(name) && !isBuilt(root, name) || isSQLite(filepath.Join(root, name)))
}

// withholds reports whether a file or folder of the app stays out of the copy, and notes it if so.
func (w *Workspace) withholds(name string, entry fs.DirEntry) bool {
	name = filepath.ToSlash(name)
	if !holdsData(w.root, name, entry, w.git) || slices.ContainsFunc(w.config.Keep, func(pattern string) bool { return keeps(pattern, name) }) {
		return false
	}
	w.withheld = append(w.withheld, name)
	return true
}

// keeps reports whether a pattern of Config.Keep names a file, or a folder that it is in.
func keeps(pattern, name string) bool {
	return source.Match(pattern, name) || source.Match(pattern+"/**", name)
}

// CheckKeep refuses a pattern of Keep that matches nothing in the app at root.
func (c Config) CheckKeep(root string) error {
	unused := slices.Clone(c.Keep)
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, _ error) error {
		unused = slices.DeleteFunc(unused, func(pattern string) bool { return keeps(pattern, name) })
		if len(unused) == 0 || entry == nil {
			return fs.SkipAll
		}
		if entry.Name() == "node_modules" || slices.Contains(needless, entry.Name()) {
			return skip(entry)
		}
		return nil
	})
	if len(unused) > 0 {
		return fmt.Errorf("%s: %q in keep would be ignored, because it matches no file of the app; correct it, or leave it out", ConfigFile, unused[0])
	}
	return nil
}

// privateAround lists the data in the rest of a monorepo, which the app could reach through a workspace package.
func privateAround(ctx context.Context, root, top string) ([]string, error) {
	if _, err := os.Stat(filepath.Join(top, "package.json")); top == root || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	git, err := source.AskGit(ctx, top)
	if err != nil {
		return nil, err
	}
	var found []string
	err = filepath.WalkDir(top, func(file string, entry fs.DirEntry, unreadable error) error {
		if unreadable != nil || file == top {
			return ctx.Err()
		}
		name, _ := filepath.Rel(top, file)
		switch name = filepath.ToSlash(name); {
		case file == root || entry.Name() == "node_modules" || slices.Contains(needless, entry.Name()):
			return skip(entry)
		case entry.Type().IsRegular() && git.Ignores(name) && !isBuilt(top, name):
			found = append(found, file)
		}
		return ctx.Err()
	})
	return found, err
}

// listPrivate tells files.cjs which real files to hide.
func (w *Workspace) listPrivate() error {
	files := append([]string{}, w.privateNearby...)
	for _, name := range w.withheld {
		files = append(files, filepath.Join(w.root, name))
	}
	text, err := json.Marshal(files)
	if err != nil {
		return err
	}
	return os.WriteFile(w.Scratch("private.json"), text, 0o644)
}

func isSQLite(file string) bool {
	const magic = "SQLite format 3\x00"
	in, err := os.Open(file)
	if err != nil {
		return false
	}
	defer in.Close()
	start, _ := io.ReadAll(io.LimitReader(in, int64(len(magic))))
	return string(start) == magic
}
