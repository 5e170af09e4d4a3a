package judge

import (
	"fmt"
	"net/http"
	"regexp"

	"github.com/clonegate/clonegate/internal/pass"
)

// devServers are known by paths that only their live reloading asks for.
var devServers = []struct {
	name  string
	paths *regexp.Regexp
}{
	{"Next.js", regexp.MustCompile(`/_next/(webpack-hmr|static/development/|static/chunks/(react-refresh\.js|[^?]*hmr-client))`)},
	{"Vite", regexp.MustCompile(`/@vite/client(\?|$)`)},
	{"webpack", regexp.MustCompile(`/(__webpack_hmr|webpack-dev-server\.js|sockjs-node|ng-cli-ws)\b|\.hot-update\.js`)},
	{"Browsersync", regexp.MustCompile(`/browser-sync/browser-sync-client\b`)},
	{"LiveReload", regexp.MustCompile(`/livereload\.js(\?|$)`)},
}

func devServerOf(result *pass.Result) string {
	for _, server := range devServers {
		for _, request := range result.Traffic {
			if request.Status < http.StatusBadRequest && server.paths.MatchString(request.URL) {
				return server.name
			}
		}
	}
	return ""
}

// noteDevServers says so if only one side is a dev server, since its checks and overlays may be all that differs.
func (r *Report) noteDevServers(live, replay *pass.Result) {
	dev, built := &r.Sides.Live, &r.Sides.Replay
	dev.DevServer, built.DevServer = devServerOf(live), devServerOf(replay)
	if dev.DevServer == "" {
		dev, built = built, dev
	}
	if r.Verdict != Pass && dev.DevServer != "" && built.DevServer == "" {
		r.Notes = append(r.Notes, fmt.Sprintf("the %s is a dev server (%s) and the %s is a build, which alone can make them differ; serve both the same way", dev.Name, dev.DevServer, built.Name))
	}
}
