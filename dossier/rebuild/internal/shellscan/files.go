package shellscan

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// writesOperands change every operand. Each has the options that take a value.
var writesOperands = map[string]string{
	"rm": "", "rmdir": "", "unlink": "", "shred": "-n -s", "truncate": "-s -r --size", "sponge": "", "mkfifo": "-m",
	"chmod": "", "chown": "", "chgrp": "", "chattr": "", "setfacl": "-m -x", "fallocate": "-l -o", "trash": "",
	"dos2unix": "", "unix2dos": "", "rename": "", "trash-put": "",
}

// writesOptions write where these options point.
var writesOptions = map[string]string{
	"sort": "-o --output", "shuf": "-o --output", "iconv": "-o --output", "base64": "-o", "tree": "-o", "csplit": "-f",
}

func (s *shell) fileUtility(name string, args []string, stdin string) bool {
	if valued, ok := writesOperands[name]; ok {
		s.write(name, parse(args, valued).operands...)
		return true
	}
	if options, ok := writesOptions[name]; ok {
		s.write(name, parse(args, options).values(options)...)
		return true
	}
	switch name {
	case "rimraf", "del", "del-cli":
		s.write(name, s.globs(parse(args, "").operands)...)
	case "tee":
		for _, file := range parse(args, "").operands {
			s.write(name, file)
			s.written[filepath.Clean(s.locate(file)[0])] += stdin
		}
	case "mkdir", "touch", "mkdirp":
		s.record(name, true, parse(args, "-m -d -r -t").operands)
	case "cp", "mv", "install", "ln", "link", "rsync", "scp", "ditto":
		s.copy(name, args)
	case "dd":
		for _, arg := range args {
			if file, ok := strings.CutPrefix(arg, "of="); ok {
				s.write(name, file)
			}
		}
	case "split":
		s.write(name, first(rest(parse(args, "-l -b -n -a -C").operands), "x"))
	case "sqlite3":
		if parsed := parse(args, ""); !slices.Contains(args, "-readonly") {
			s.write(name, first(parsed.operands, ""))
		}
	case "7z", "7za", "7zz":
		switch parsed := parse(args, "-o"); first(parsed.operands, "") {
		case "x", "e":
			s.write(name, first(parsed.values("-o"), "."))
		case "a", "d", "u":
			s.write(name, first(rest(parsed.operands), ""))
		}
	case "cpio":
		if parsed := parse(args, "-D --directory -F"); parsed.has("-i --extract -p --pass-through") && !parsed.has("-t --list") {
			s.write(name, first(slices.Concat(parsed.values("-D --directory"), parsed.operands), "."))
		}
	case "uniq", "xxd":
		s.write(name, rest(parse(args, "-f -s -w -l -c -b -n -a").operands)...)
	case "gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz", "zstd":
		if parsed := parse(args, "-S"); !parsed.has("-c --stdout -l --list -t --test") {
			s.write(name, parsed.operands...)
		}
	case "tar", "bsdtar":
		s.tar(args)
	case "unzip":
		if parsed := parse(args, "-d -x"); !parsed.has("-l -p -t -v -Z") {
			s.write(name, first(parsed.values("-d"), "."))
		}
	case "zip":
		parsed := parse(args, "-x")
		if s.write(name, first(parsed.operands, "")); parsed.has("-m --move") {
			s.write(name, parsed.operands...)
		}
	case "curl", "wget":
		s.download(name, args)
	case "openssl":
		if at := slices.Index(args, "-out"); at >= 0 {
			s.write(name, first(args[at+1:], ""))
		}
	case "patch":
		s.patch(args, stdin)
	default:
		return false
	}
	return true
}

func (s *shell) copy(name string, args []string) {
	valued := "-t --target-directory -S"
	switch name {
	case "install":
		valued += " -m -o -g"
	case "rsync", "scp":
		valued = "-e --exclude --include -i"
	}
	parsed := parse(args, valued)
	sources, destination := parsed.operands, ""
	intoDir := strings.HasPrefix(valued, "-t") && parsed.has("-t --target-directory")
	switch {
	case name == "install" && parsed.has("-d"):
		s.record(name, true, sources)
		return
	case name == "rsync" && parsed.has("-n --dry-run"), len(sources) == 0:
		return
	case intoDir:
		destination = parsed.values("-t --target-directory")[0]
	case len(sources) == 1:
		destination = "."
	default:
		sources, destination = sources[:len(sources)-1], sources[len(sources)-1]
	}
	intoDir = intoDir || s.isDir(destination) && !parsed.has("-T --no-target-directory --delete")
	symbolic := (name == "ln" || name == "cp") && parsed.has("-s --symbolic")
	hard := name == "link" || name == "ln" && !symbolic || name == "cp" && parsed.has("-l --link")
	if name == "mv" || hard || parsed.has("--remove-source-files") {
		s.write(name, sources...) // A hard link is another name to write the file by.
	}
	for _, source := range sources {
		target := destination
		if parsed.has("--parents") || name == "rsync" && parsed.has("-R --relative") {
			target += "/" + source
		} else if intoDir {
			target += "/" + filepath.Base(source)
		}
		if contents := strings.HasSuffix(source, "/.") || name == "rsync" && strings.HasSuffix(source, "/"); contents && intoDir {
			s.copyContents(name, source, destination)
			continue
		}
		if strings.HasPrefix(source, Unknown) && intoDir {
			target = destination
		}
		s.write(name, target)
		if symbolic {
			link := filepath.Clean(s.locate(target)[0])
			if !filepath.IsAbs(source) && !strings.HasPrefix(source, Unknown) {
				source = filepath.Dir(link) + "/" + source
			}
			s.links[link] = source
		}
	}
}

func (s *shell) copyContents(name, source, destination string) {
	entries, err := os.ReadDir(s.locate(source)[0])
	if err != nil {
		s.write(name, destination)
	}
	for _, entry := range entries {
		s.write(name, destination+"/"+entry.Name())
	}
}

func (s *shell) tar(args []string) {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		args = slices.Concat([]string{"-" + args[0]}, args[1:])
	}
	parsed := parse(args, "-f --file -C --directory --exclude")
	switch {
	case parsed.has("-x --extract --get") && !parsed.has("-O --to-stdout"):
		dir := first(parsed.values("-C --directory"), ".")
		for _, member := range orHere(parsed.operands) {
			s.write("tar", dir+"/"+member)
		}
	case parsed.has("-c --create -r --append -u --update --delete"):
		if s.write("tar", parsed.values("-f --file")...); parsed.has("--remove-files") {
			s.write("tar", parsed.operands...)
		}
	}
}

func (s *shell) download(name string, args []string) {
	outputs, folder := "-o --output -D --dump-header -c --cookie-jar --trace --stderr", "--output-dir"
	others := " -H --header -d --data --data-raw --data-binary --json -X --request -u -w -b -A -F -m -e -T"
	if name == "wget" {
		outputs, folder, others = "-O --output-document -o --output-file -a", "-P --directory-prefix", ""
	}
	parsed := parse(args, outputs+" "+folder+others)
	dir := first(parsed.values(folder), ".")
	for _, file := range parsed.values(outputs) {
		if file != "-" {
			if !filepath.IsAbs(file) && !strings.HasPrefix(file, Unknown) {
				file = dir + "/" + file
			}
			s.write(name, file)
		}
	}
	if name == "curl" && parsed.has("-O --remote-name") || name == "wget" && !parsed.has("-O --output-document --spider") {
		for _, address := range parsed.operands {
			s.write(name, dir+"/"+filepath.Base(address))
		}
	}
}

func (s *shell) patch(args []string, stdin string) {
	parsed := parse(args, "-p -i --input -d --directory -o --output")
	s = s.subshell()
	for _, file := range slices.Concat(parsed.values("-i --input"), rest(parsed.operands)) {
		stdin = s.read(file)
	}
	for _, dir := range parsed.values("-d --directory") {
		s.changeDir(dir)
	}
	switch {
	case parsed.has("--dry-run"):
	case parsed.has("-o --output"):
		s.write("patch", parsed.values("-o --output")...)
	case len(parsed.operands) > 0:
		s.write("patch", parsed.operands[0])
	default:
		s.applyDiff("patch", stdin)
	}
}

var diffHeader = regexp.MustCompile(`(?m)^(?:---|\+\+\+|rename from|rename to|diff --git \S+) "?([^\t\r\n"]+)`)

func (s *shell) applyDiff(by, diff string) {
	headers := diffHeader.FindAllStringSubmatch(diff, -1)
	if len(headers) == 0 {
		s.write(by, Unknown)
	}
	for _, header := range headers {
		if header[1] != "/dev/null" {
			_, stripped, _ := strings.Cut(header[1], "/")
			if !strings.HasPrefix(header[1], "a/") && !strings.HasPrefix(header[1], "b/") {
				s.write(by, header[1])
			}
			s.write(by, stripped)
		}
	}
}
