package extract

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/clonegate/clonegate/extract/internal/served"
	"github.com/clonegate/clonegate/internal/source/sourcemap"
)

var (
	// packagePath matches a package's folder, as installed or as a CDN serves it.
	packagePath = regexp.MustCompile(`^(?:.*/)?(?:node_modules|bower_components|ajax/libs)/((?:@[\w.-]+/)?[\w-][\w.-]*)/|/((?:@[\w.-]+/)?[\w.-]+)@\d`)
	vendorPath  = regexp.MustCompile(`(?:^|/)(?:vendors?|third[_-]party)/([\w-]+)`)
	// libraryFile matches the files of well-known libraries, under the names that they are published with.
	libraryFile = regexp.MustCompile(`(?i)^(gsap|ScrollTrigger|TweenMax|three|jquery|anime|particles|reveal|impress|lottie|d3|pixi|p5|velocity|popmotion|swiper|leaflet|aos|react-dom|react|vue|bootstrap)` +
		`(?:[-.](?:v?\d+|min|slim|umd|esm|es|module|core|bundle|global|runtime|production|prod|development))*\.(?:m?js|css)$`)
	// banner matches a file that opens with a library's name and version.
	banner = regexp.MustCompile(`^\s*/\*[!*\s]+(?:@license\s+)?([A-Za-z][\w.-]*)\s+(?:-\s+)?v?\d+\.\d+`)
)

// libraryOfAddress names the library that a path belongs to, or returns "" for the page's own code.
func libraryOfAddress(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		address = parsed.Path
	}
	if match := packagePath.FindStringSubmatch(address); match != nil {
		return cmp.Or(match[1], match[2])
	}
	if match := libraryFile.FindStringSubmatch(path.Base(address)); match != nil {
		return customaryName(match[1])
	}
	if match := vendorPath.FindStringSubmatch(address); match != nil {
		return match[1]
	}
	return ""
}

func customaryName(name string) string {
	switch name = strings.ToLower(name); name {
	case "scrolltrigger", "tweenmax":
		return "gsap"
	case "particles", "reveal", "impress":
		return name + ".js"
	}
	return name
}

func libraryOfFile(file *served.File) string {
	if file.Kind == served.Document {
		return ""
	}
	if name := libraryOfAddress(file.URL); name != "" {
		return name
	}
	if match := banner.FindStringSubmatch(file.Content[:min(len(file.Content), 300)]); match != nil {
		return customaryName(match[1])
	}
	return ""
}

// libraryOfSource goes by an original file's folder and the ignoreList. A bundle's own files may have any name.
func libraryOfSource(source *sourcemap.Source) string {
	if match := packagePath.FindStringSubmatch(source.Name); match != nil {
		return cmp.Or(match[1], match[2])
	}
	if source.Ignored {
		name, _, _ := strings.Cut(path.Base(source.Name), ".")
		return cmp.Or(name, "ignored")
	}
	return ""
}
