package packs

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// RSA is what OPA verifies by default, and its signatures are the same each time, which keeps a build reproducible.
const keyBits = 3072

// WriteKeys makes a pair of keys, and replaces none.
func WriteKeys(privatePath, publicPath string) error {
	key, err := rsa.GenerateKey(rand.Reader, keyBits)
	if err != nil {
		return err
	}
	private, privateErr := x509.MarshalPKCS8PrivateKey(key)
	public, publicErr := x509.MarshalPKIXPublicKey(key.Public())
	if err := errors.Join(privateErr, publicErr); err != nil {
		return err
	}
	return store.Create("choose another name",
		store.File{Path: privatePath, Content: pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), Mode: 0o600},
		store.File{Path: publicPath, Content: pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}), Mode: 0o644})
}
