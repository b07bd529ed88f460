package pack

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/lestrrat-go/jwx/v3/jws"
	"github.com/open-policy-agent/opa/v1/bundle"
	"github.com/open-policy-agent/opa/v1/util"
)

const signaturesFile = ".signatures.json"

// claims is the payload of OPA's bundle signature.
type claims struct {
	Files []bundle.FileInfo `json:"files"`
	KeyID string            `json:"keyid"`
	// Exact holds the SHA-256 of each file's bytes, since OPA's hashes ignore how a data file is written.
	Exact map[string]string `json:"mcp_checkup_sha256,omitempty"`
}

func exactHash(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func (k *PrivateKey) sign(files map[string][]byte) ([]byte, error) {
	hasher, err := bundle.NewSignatureHasher(bundle.SHA256)
	if err != nil {
		return nil, err
	}
	signed := claims{KeyID: "default", Exact: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		var value any = files[name]
		if bundle.IsStructuredDoc(name) {
			value = nil
			if err := util.Unmarshal(files[name], &value); err != nil {
				return nil, err
			}
		}
		hash, err := hasher.HashFile(value)
		if err != nil {
			return nil, err
		}
		signed.Files = append(signed.Files, bundle.NewFile(name, hex.EncodeToString(hash), string(bundle.SHA256)))
		signed.Exact[name] = exactHash(files[name])
	}
	payload, err := json.Marshal(signed, asOPA)
	if err != nil {
		return nil, err
	}
	token, err := jws.Sign(payload, jws.WithKey(k.algorithm, k.key))
	if err != nil {
		return nil, fmt.Errorf("cannot sign: %w", err)
	}
	return json.Marshal(bundle.SignaturesConfig{Signatures: []string{string(token)}})
}

func (k *PublicKey) verify(files map[string][]byte) error {
	var signatures bundle.SignaturesConfig
	if json.Unmarshal(files[signaturesFile], &signatures, asOPA) != nil || len(signatures.Signatures) != 1 {
		return fmt.Errorf("it is not signed, and %s is set as the verification key; build it with policy build --signing-key", k.Path)
	}
	var signed claims
	payload, err := jws.Verify([]byte(signatures.Signatures[0]), jws.WithKey(k.algorithm, k.key), jws.WithCompact())
	if err != nil || json.Unmarshal(payload, &signed, asOPA) != nil {
		return fmt.Errorf("its signature was not made with the key of %s; check the key, and where the pack came from", k.Path)
	}
	expected := map[string]bundle.FileInfo{}
	for _, file := range signed.Files {
		expected[file.Name] = file
	}
	altered := func(name string) error {
		return errors.New("it was altered after it was signed (" + name + "); do not use it, and pull it again")
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name == signaturesFile {
			continue
		}
		// A signature that stock OPA made has no exact hashes.
		intact := signed.Exact[name] == exactHash(files[name]) ||
			signed.Exact == nil && bundle.VerifyBundleFile(name, *bytes.NewBuffer(files[name]), expected) == nil
		if delete(expected, name); !intact {
			return altered(name)
		}
	}
	for name := range expected {
		return altered(name + " is missing")
	}
	return nil
}
