package web

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/machine"
)

// certificateLife is within what Apple's devices accept.
const certificateLife = 820 * 24 * time.Hour

// loadCertificate returns the owner's certificate, or else ours. Ours is kept until it expires,
// so that its fingerprint stays the same.
func loadCertificate(s Settings, folder string) (tls.Certificate, error) {
	if s.Certificate != "" || s.Key != "" {
		pair, err := tls.LoadX509KeyPair(s.Certificate, s.Key)
		if err != nil {
			err = wire.Errorf(wire.Invalid, "The certificate and its key cannot be used (%v). "+
				"Name both, as PEM files that this account can read.", err)
		}
		return pair, err
	}
	file := filepath.Join(folder, "certificate.pem")
	if pair, err := tls.LoadX509KeyPair(file, file); err == nil && time.Now().Before(pair.Leaf.NotAfter) {
		return pair, nil
	}
	both, err := generateCertificate()
	if err == nil {
		err = renameio.WriteFile(file, both, 0o600)
	}
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(both, both)
}

// generateCertificate makes no authority, so a device that trusts it trusts nothing else by it.
func generateCertificate() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	name, _ := os.Hostname()
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "Archipelago Terminal on " + name},
		DNSNames:              []string{name, name + ".local", "localhost"},
		NotBefore:             time.Now().Add(-24 * time.Hour),
		NotAfter:              time.Now().Add(certificateLife),
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		BasicConstraintsValid: true,
	}
	for _, address := range append(machine.Addresses(), "127.0.0.1", "::1") {
		template.IPAddresses = append(template.IPAddresses, net.ParseIP(address))
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	public := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	private := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})
	return append(public, private...), err
}

func fingerprint(pair tls.Certificate) string {
	return fmt.Sprintf("% X", sha256.Sum256(pair.Certificate[0]))
}
