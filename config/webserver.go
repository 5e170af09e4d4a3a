package config

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/procgroup"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/sys/yamlfile"
)

const defaultStartLimit = time.Minute

// WebServer says how to build and serve the app. Its commands run in the folder of the file.
type WebServer struct {
	// Install runs only in the checkout of a merge base. Build runs to its end before each start.
	Install, Build string
	// Command serves the app on $PORT until it is ended. Otherwise Folder is served.
	Command, Folder string
	// Timeout is how long Command may take to answer.
	Timeout time.Duration
}

func readWebServer(v yamlfile.Value) *WebServer {
	s := &WebServer{}
	for _, part := range v.Mapping("install", "build", "command", "folder", "timeout") {
		if part.Key == "timeout" {
			s.Timeout = time.Duration(part.Milliseconds()) * time.Millisecond
			continue
		}
		*map[string]*string{"install": &s.Install, "build": &s.Build, "command": &s.Command, "folder": &s.Folder}[part.Key] = part.Text()
	}
	if (s.Command == "") == (s.Folder == "") {
		v.Fail("webServer needs either a command that serves the app, or a folder to serve")
	}
	if s.Folder = strings.ReplaceAll(s.Folder, `\`, "/"); filepath.IsAbs(s.Folder) {
		v.Fail("webServer's folder must be a path from this file, so that a merge base can serve its own")
	}
	return s
}

// Serve builds and starts the file's web server, if it has one. It returns the app's URL, which is target unless that is empty.
// Nothing is left running after stop, or after an error.
func (f *File) Serve(ctx context.Context, target string) (url string, stop func(), err error) {
	if f.WebServer == nil {
		return target, func() {}, nil
	}
	return f.WebServer.start(ctx, filepath.Dir(f.path), target)
}

func (s *WebServer) start(ctx context.Context, dir, target string) (url string, stop func(), err error) {
	listener, url, err := listenFor(target)
	if err != nil {
		return "", nil, err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	if err := runToEnd(ctx, s.Build, dir, port); err != nil {
		listener.Close()
		return "", nil, err
	}
	if s.Command == "" {
		stop, err = serveFolder(listener, filepath.Join(dir, s.Folder))
		return url, stop, err
	}
	listener.Close()
	progress.Report(ctx, "starting: %s", s.Command)
	cmd, output := shell(s.Command, dir, port)
	process, err := procgroup.Start(ctx, cmd)
	if err != nil {
		return "", nil, err
	}
	if err := awaitAnswer(url, process, cmp.Or(s.Timeout, defaultStartLimit)); err != nil {
		process.Stop()
		return "", nil, cmp.Or(context.Cause(ctx), failure(s.Command, err, output))
	}
	return url, process.Stop, nil
}

// listenFor takes target's port, or any. A server that is there already may hold an older build, which would be checked in place of this one.
func listenFor(target string) (listener net.Listener, url string, err error) {
	if target == "" {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return nil, "", err
		}
		return listener, "http://" + listener.Addr().String() + "/", nil
	}
	address, err := settings.ParseURL(target)
	if err != nil {
		return nil, "", err
	}
	place := net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), address.Scheme))
	if listener, err = net.Listen("tcp", place); err != nil {
		return nil, "", fmt.Errorf("webServer cannot start at %s (%w); stop what runs there, or take target out of the file so that a free port is chosen", place, errors.Unwrap(err))
	}
	if other, err := net.DialTimeout("tcp", net.JoinHostPort("::1", address.Port()), time.Second); err == nil && address.Hostname() == "localhost" {
		other.Close()
		listener.Close()
		return nil, "", fmt.Errorf("something already runs at %s; stop it, or take target out of the file so that a free port is chosen", place)
	}
	return listener, target, nil
}

func shell(line, dir, port string) (*exec.Cmd, *procgroup.Tail) {
	// Windows' shell writes variables otherwise.
	cmd, output := procgroup.Shell(strings.ReplaceAll(line, "$PORT", port)), &procgroup.Tail{}
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, output
	cmd.Env = append(os.Environ(), "PORT="+port, "NO_COLOR=1", "BROWSER=none")
	return cmd, output
}

func runToEnd(ctx context.Context, line, dir, port string) error {
	if line == "" {
		return nil
	}
	progress.Report(ctx, "running: %s", line)
	cmd, output := shell(line, dir, port)
	if err := procgroup.Run(ctx, cmd); err != nil {
		return cmp.Or(context.Cause(ctx), failure(line, fmt.Errorf("failed (%w)", err), output))
	}
	return nil
}

func failure(line string, what error, output *procgroup.Tail) error {
	said := ""
	for text := range strings.Lines(strings.TrimSpace(output.String())) {
		said += "\n  | " + display.Plain(redact.Text(strings.TrimRight(text, "\r\n")))
	}
	return fmt.Errorf("webServer's `%s` %w. Its last output:%s", redact.Text(line), what, cmp.Or(said, " none"))
}

// awaitAnswer takes any answer but a server's error for a sign that the app is up.
func awaitAnswer(url string, process *procgroup.Process, limit time.Duration) error {
	client := &http.Client{
		Timeout: limit, Transport: &http.Transport{DisableKeepAlives: true}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); {
		response, err := client.Get(url)
		if err == nil {
			response.Body.Close()
		}
		if _, speaksTLS := errors.AsType[*tls.CertificateVerificationError](err); speaksTLS || err == nil && response.StatusCode < http.StatusInternalServerError {
			return nil
		}
		select {
		case <-process.Done():
			return fmt.Errorf("ended before it answered (%w)", cmp.Or(process.Wait(), errors.New("it must keep running")))
		case <-time.After(50 * time.Millisecond):
		}
	}
	return fmt.Errorf("gave no page at %s within %v; have it listen there, on $PORT, or raise timeout", redact.URL(url), limit)
}
