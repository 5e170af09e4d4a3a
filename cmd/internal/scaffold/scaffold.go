// Package scaffold writes the first clonegate.yaml of a project, and its CI workflow.
package scaffold

import (
	_ "embed"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
)

//go:embed workflow.yml
var workflow string

const (
	configFile   = "clonegate.yaml"
	workflowFile = ".github/workflows/clonegate.yml"
)

// Result says what Init found, and what it wrote.
type Result struct {
	// Project is the kind of app. It is empty if the config was there already.
	Project string   `json:"project,omitempty"`
	Written []string `json:"written"`
	// HasWorkflow is true if there now is one.
	HasWorkflow bool `json:"hasWorkflow"`
}

// Init writes the config for the project in dir, or for the app at url if that is not empty. It replaces no file.
func Init(dir, url string, withWorkflow bool) (*Result, error) {
	root := repositoryOf(dir)
	result, files := &Result{Written: []string{}, HasWorkflow: withWorkflow || exists(root, workflowFile)}, [][2]string{}
	switch {
	case withWorkflow && exists(root, workflowFile):
		return nil, errors.New(workflowFile + " is there already, and is left as it is; remove it to have a new one")
	case exists(dir, configFile) && (!withWorkflow || url != ""):
		return nil, errors.New(configFile + " is there already, and is left as it is; edit it, or remove it to have a new one")
	case !exists(dir, configFile):
		kind, text, err := configFor(dir, url)
		if err != nil {
			return nil, err
		}
		result.Project, files = kind, append(files, [2]string{filepath.Join(dir, configFile), text})
	}
	if withWorkflow {
		files = append(files, [2]string{filepath.Join(root, workflowFile), workflowFor(root, dir)})
	}
	for _, file := range files {
		if err := create(file[0], file[1]); err != nil {
			return nil, err
		}
		name, _ := filepath.Rel(dir, file[0])
		result.Written = append(result.Written, name)
	}
	return result, nil
}

func repositoryOf(dir string) string {
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		if exists(root, ".git") {
			return root
		}
	}
	return dir
}

func create(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func scalar(text string) string {
	written, _ := yaml.Marshal(text)
	return strings.TrimSpace(string(written))
}

const (
	head = `version: 1
# Where "clonegate record" keeps what the app does. Commit it.
baseline: clonegate-baseline
`
	private = `# The app runs on this machine.
allowPrivateNetwork: true
`
	tail = `
# Writes are compared and never sent. If the server's data may change, let them through:
# disposable: true
# Have the baseline answer for an API, so that a check needs no server for it:
# backend: [/api/*]
`
)

func configFor(dir, url string) (kind, text string, err error) {
	if url != "" {
		return configForURL(url)
	}
	p, err := examine(dir)
	text = head + private + "\n# How the app is built and started. Nothing is left running.\nwebServer:\n"
	for _, row := range [][3]string{
		{"install", p.install, `This runs only for "clonegate check --base", in a checkout of its own.`}, {"build", p.build, p.advice}, {"command", p.command}, {"folder", p.folder},
	} {
		if row[1] != "" && row[2] != "" {
			text += "  # " + row[2] + "\n"
		}
		if row[1] != "" {
			text += fmt.Sprintf("  %s: %s\n", row[0], scalar(row[1]))
		}
	}
	return p.kind, text + tail, err
}

func configForURL(url string) (kind, text string, err error) {
	address, err := settings.ParseURL(url)
	if err != nil {
		return "", "", err
	}
	if address.User != nil || redact.URL(address.String()) != address.String() {
		return "", "", errors.New("the URL holds a credential, and the file is made to be committed; give it without")
	}
	text = head + "# Start the app before you record or check it, or say how under webServer.\ntarget: " + scalar(address.String()) + "\n"
	ip, _ := netip.ParseAddr(address.Hostname())
	if strings.HasSuffix("."+address.Hostname(), ".localhost") || ip.IsLoopback() || ip.IsPrivate() {
		text += private
	}
	return "the app at " + address.String(), text + tail, nil
}

// workflowFor installs as the project does, and in its folder.
func workflowFor(root, dir string) string {
	text, install := workflow, managerOf(dir).install
	switch manager, _, _ := strings.Cut(install, " "); {
	case !exists(dir, "package.json"):
		install = "npm install --no-save clonegate"
	case manager == "bun":
		install = "npm install --global bun && " + install
	case manager != "npm":
		install = "corepack enable && " + install
	}
	text = strings.Replace(text, "npm ci", install, 1)
	if folder, _ := filepath.Rel(root, dir); folder != "." {
		folder = filepath.ToSlash(folder)
		text = strings.Replace(text, "    steps:\n", "    defaults:\n      run:\n        working-directory: "+scalar(folder)+"\n    steps:\n", 1)
		text = strings.Replace(text, "path: clonegate.html", "path: "+scalar(folder+"/clonegate.html"), 1)
	}
	return text
}
