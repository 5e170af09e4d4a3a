package sandbox

import (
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

// built matches what git ignores because a tool makes it. Whatever else it ignores was put there by people or by the running app.
var built = regexp.MustCompile(`\.([cm]?[jt]sx?|map|wasm|node|css)$|(^|/)(dist|build|out|generated|__generated__|\.yarn)/`)

// withholds reports whether a file or folder of the app stays out of the copy, and notes it if so.
func (w *Workspace) withholds(name string, entry fs.DirEntry) bool {
	name = filepath.ToSlash(name)
	withheld := IsPrivate(entry.Name()) ||
		entry.Type().IsRegular() && (!built.MatchString(name) && w.ignored.Ignores(name) || isSQLite(filepath.Join(w.root, name)))
	if !withheld || slices.ContainsFunc(w.config.Keep, func(pattern string) bool { return source.Match(pattern, name) }) {
		return false
	}
	w.withheld = append(w.withheld, name)
	return true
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
