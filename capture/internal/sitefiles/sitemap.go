package sitefiles

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// These are the limits that the sitemap protocol sets for one file.
const (
	maxSitemapBytes = 50 << 20
	maxSitemapURLs  = 50_000
)

// ParseSitemap reads a sitemap or an index of them, as XML or as lines of text, gzipped or not. Of a broken file it gives what came before the break.
func ParseSitemap(from io.Reader) (pages, sitemaps []string) {
	content := bufio.NewReader(from)
	if head, _ := content.Peek(2); string(head) == "\x1f\x8b" {
		unpacked, err := gzip.NewReader(content)
		if err != nil {
			return nil, nil
		}
		content = bufio.NewReader(unpacked)
	}
	head, _ := content.Peek(256)
	limited := io.LimitReader(content, maxSitemapBytes)
	if bytes.HasPrefix(bytes.TrimLeft(head, "\uFEFF \t\r\n"), []byte("<")) {
		return parseXML(limited)
	}
	for lines := bufio.NewScanner(limited); lines.Scan() && len(pages) < maxSitemapURLs; {
		if line := strings.Trim(lines.Text(), "\uFEFF \t"); strings.HasPrefix(line, "http") {
			pages = append(pages, line)
		}
	}
	return pages, nil
}

func parseXML(from io.Reader) (pages, sitemaps []string) {
	decoder := xml.NewDecoder(from)
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel
	lists := map[string]*[]string{"url": &pages, "sitemap": &sitemaps}
	for token, err := decoder.Token(); err == nil && len(pages)+len(sitemaps) < maxSitemapURLs; token, err = decoder.Token() {
		start, opens := token.(xml.StartElement)
		var item struct {
			Loc string `xml:"loc"`
		}
		if list := lists[start.Name.Local]; opens && list != nil && decoder.DecodeElement(&item, &start) == nil {
			*list = append(*list, strings.TrimSpace(item.Loc))
		}
	}
	return pages, sitemaps
}
