package baseline

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/sys/version"
)

// cacheLife is how long evidence that was made anew is kept.
const cacheLife = 7 * 24 * time.Hour

// cacheFile names the reference's evidence by all that it depends on, but for fonts. It is empty if there is no cache.
func (c *checker) cacheFile(t *trial, checked *pass.Result) string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	key := fmt.Appendln(encode([]any{t.Journey, t.stored.responses, c.manifest}, 0), c.origin, checked.Browser, runtime.GOOS, runtime.GOARCH, version.String(), c.Disposable, c.AllowRequests, c.setup.Hosts, c.Masks, c.Options.Variants)
	return filepath.Join(dir, "clonegate", "evidence", hashOf(key))
}

// readCache returns nil unless the reference's pass is there.
func (c *checker) readCache(t *trial, checked *pass.Result) []*pass.Result {
	data, err := os.ReadFile(c.cacheFile(t, checked))
	if err != nil {
		return nil
	}
	result, err := pass.Decode(data, c.pair.Reference(t.Journey))
	if err != nil {
		return nil
	}
	return []*pass.Result{result}
}

// writeCache gives up quietly, since a check can do without.
func (c *checker) writeCache(t *trial) {
	file := c.cacheFile(t, t.Replay[0])
	if t.cached || file == "" || os.MkdirAll(filepath.Dir(file), 0o700) != nil {
		return
	}
	entries, _ := os.ReadDir(filepath.Dir(file))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			os.Remove(filepath.Join(filepath.Dir(file), entry.Name()))
		}
	}
	data, err := t.Live[0].Encode()
	partial := fmt.Sprint(file, ".", os.Getpid())
	if err == nil && os.WriteFile(partial, data, 0o600) == nil {
		_ = os.Rename(partial, file)
	}
}
