package pack

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"errors"

	"github.com/lestrrat-go/jwx/v3/jwa"
	"github.com/lestrrat-go/jwx/v3/jwk"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// PublicKey verifies packs. Its type decides the algorithm, so that a pack cannot choose a weaker one.
type PublicKey struct {
	Path      string
	key       crypto.PublicKey
	algorithm jwa.SignatureAlgorithm
}

// PrivateKey signs packs.
type PrivateKey struct {
	key       crypto.Signer
	algorithm jwa.SignatureAlgorithm
}

// ReadPublicKey reads a PEM file. It returns nil for "".
func ReadPublicKey(path string) (*PublicKey, error) {
	if path == "" {
		return nil, nil
	}
	key, err := readPEM(path)
	if err != nil {
		return nil, err
	}
	algorithm, known := algorithmOf(key)
	if !known {
		err = errors.New("this is not an RSA, P-256 or Ed25519 public key in PEM; name the .pub file of policy keygen")
		return nil, &textfile.Error{Path: path, Err: err}
	}
	return &PublicKey{path, key, algorithm}, nil
}

// ReadPrivateKey reads a PEM file. It returns nil for "".
func ReadPrivateKey(path string) (*PrivateKey, error) {
	if path == "" {
		return nil, nil
	}
	key, err := readPEM(path)
	if err != nil {
		return nil, err
	}
	if signer, isPrivate := key.(crypto.Signer); isPrivate {
		if algorithm, known := algorithmOf(signer.Public()); known {
			return &PrivateKey{signer, algorithm}, nil
		}
	}
	err = errors.New("this is not an RSA, P-256 or Ed25519 private key in PEM without a password; make one with policy keygen")
	return nil, &textfile.Error{Path: path, Err: err}
}

// readPEM returns nil for a file that holds no key.
func readPEM(path string) (any, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	key, _, _ := jwk.NewPEMDecoder().Decode(text)
	return key, nil
}

func algorithmOf(key crypto.PublicKey) (algorithm jwa.SignatureAlgorithm, known bool) {
	switch key := key.(type) {
	case *rsa.PublicKey:
		return jwa.RS256(), true
	case *ecdsa.PublicKey:
		return jwa.ES256(), key.Curve == elliptic.P256()
	case ed25519.PublicKey:
		return jwa.EdDSA(), true
	}
	return algorithm, false
}
