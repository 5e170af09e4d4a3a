package upstream

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

const (
	maxCAFile = 16 << 20
	// maxFetchedIssuers and maxIssuerSize bound what a certificate can have us fetch.
	maxFetchedIssuers = 3
	maxIssuerSize     = 64 << 10
)

// cipherSuites are Chromium's for TLS 1.2. Go leaves out the last four, which some old servers have alone.
var cipherSuites = []uint16{
	tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
	tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, tls.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
	tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, tls.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
	tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA, tls.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA,
	tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384, tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
}

func loadRoots(caFile string) (*x509.CertPool, error) {
	if caFile == "" {
		return nil, nil
	}
	content, err := readCAFile(caFile)
	if err != nil {
		return nil, wording.Errorf("cannot read %v: %w", settings.CAFile, err)
	}
	authorities, err := parseCertificates(content)
	if len(authorities) == 0 {
		return nil, wording.Errorf("%v holds no certificate that can be read (%w)", settings.CAFile.Is(caFile), err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	for _, authority := range authorities {
		roots.AddCert(authority)
	}
	return roots, nil
}

func readCAFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxCAFile+1))
	if len(content) > maxCAFile {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB; check that it is the right file", path, maxCAFile>>20)
	}
	return content, err
}

// parseCertificates reads PEM or DER. With those that it could read, it returns why it could not read the last other.
func parseCertificates(content []byte) (certificates []*x509.Certificate, failure error) {
	var encoded [][]byte
	for block, rest := pem.Decode(bytes.TrimPrefix(content, []byte("\uFEFF"))); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			encoded = append(encoded, block.Bytes)
		}
	}
	const derSequence = 0x30
	if encoded == nil && bytes.HasPrefix(content, []byte{derSequence}) {
		encoded = append(encoded, content)
	}
	failure = errors.New("give one in PEM or DER form")
	for _, der := range encoded {
		if certificate, err := x509.ParseCertificate(der); err == nil {
			certificates = append(certificates, certificate)
		} else {
			failure = explainSerial(err)
		}
	}
	return certificates, failure
}

// explainSerial is for programs that import clonegate. Its own command has the setting built in.
func explainSerial(err error) error {
	if strings.Contains(err.Error(), "negative serial number") {
		return fmt.Errorf("%w, which Go accepts only with GODEBUG=x509negativeserial=1", err)
	}
	return err
}

func (c *Client) dialTLS(ctx context.Context, target *url.URL, protocols ...string) (*tls.Conn, error) {
	raw, err := c.dial(ctx, target)
	if err != nil {
		return nil, err
	}
	return c.secure(ctx, raw, target, protocols...)
}

func (c *Client) secure(ctx context.Context, raw net.Conn, target *url.URL, protocols ...string) (*tls.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	conn := tls.Client(raw, &tls.Config{
		ServerName: target.Hostname(), NextProtos: protocols, CipherSuites: cipherSuites, Renegotiation: tls.RenegotiateFreelyAsClient,
		// VerifyConnection does the same check, and can also complete the chain.
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			if err := c.verify(ctx, target.Hostname(), state.PeerCertificates); err != nil {
				return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: err}
			}
			return nil
		},
	})
	if err := conn.HandshakeContext(ctx); err != nil {
		raw.Close()
		return nil, asProtocolError(explainSerial(err))
	}
	return conn, nil
}

// verify fetches the certificates that a server leaves out from where its own says they are, as Chromium does.
func (c *Client) verify(ctx context.Context, host string, sent []*x509.Certificate) error {
	options := x509.VerifyOptions{DNSName: host, Roots: c.roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range sent[1:] {
		options.Intermediates.AddCert(certificate)
	}
	for top, fetched := sent[len(sent)-1], 0; ; fetched++ {
		_, err := sent[0].Verify(options)
		selfSigned := bytes.Equal(top.RawIssuer, top.RawSubject)
		if !errors.As(err, new(x509.UnknownAuthorityError)) || selfSigned || fetched == maxFetchedIssuers {
			return err
		}
		issuer, failure := c.fetchIssuer(ctx, top)
		if failure != nil {
			// The failure is only quoted: an address that is refused here is no reason to end the run.
			return fmt.Errorf("%w: its issuer %.100q is not trusted, or is an intermediate that the server does not send, and %s", err, top.Issuer.CommonName, failure.Error())
		}
		options.Intermediates.AddCert(issuer)
		top = issuer
	}
}

func (c *Client) fetchIssuer(ctx context.Context, of *x509.Certificate) (*x509.Certificate, error) {
	for _, address := range of.IssuingCertificateURL {
		if !strings.HasPrefix(address, "http://") {
			continue
		}
		if known, ok := c.issuers.Load(address); ok {
			return known.(*x509.Certificate), nil
		}
		issuer, err := c.getCertificate(ctx, address)
		if err != nil {
			return nil, fmt.Errorf("fetching it failed (%w)", err)
		}
		c.issuers.Store(address, issuer)
		return issuer, nil
	}
	return nil, errors.New("it does not say where to fetch that")
}

func (c *Client) getCertificate(ctx context.Context, address string) (*x509.Certificate, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return nil, err
	}
	// A redirect to https would need a certificate in its turn.
	client := http.Client{Transport: c, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if next.URL.Scheme != "http" || len(earlier) > 3 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(io.LimitReader(response.Body, maxIssuerSize))
	certificates, _ := parseCertificates(content)
	if len(certificates) == 0 {
		return nil, fmt.Errorf("%.200s answered %d with no certificate", address, response.StatusCode)
	}
	return certificates[0], nil
}
