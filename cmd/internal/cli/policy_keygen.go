package cli

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// RSA is what OPA verifies by default, and its signatures are the same each time, which keeps a build reproducible.
const keyBits = 3072

func newPolicyKeygen(console *console) *cobra.Command {
	return &cobra.Command{
		Use:     "keygen NAME",
		Short:   "Make the keys NAME.key and NAME.pub, to sign and verify packs",
		Example: "  mcp-checkup policy keygen acme",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name the keys: mcp-checkup policy keygen NAME")
			}
			privatePath, publicPath := args[0]+".key", args[0]+".pub"
			key, err := rsa.GenerateKey(rand.Reader, keyBits)
			if err != nil {
				return err
			}
			private, privateErr := x509.MarshalPKCS8PrivateKey(key)
			public, publicErr := x509.MarshalPKIXPublicKey(key.Public())
			if err := errors.Join(privateErr, publicErr); err != nil {
				return err
			}
			if err := store.Create("choose another name",
				store.File{Path: privatePath, Content: pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), Mode: 0o600},
				store.File{Path: publicPath, Content: pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}), Mode: 0o644},
			); err != nil {
				return err
			}
			console.notice("wrote %s, which signs and must stay secret, and %s, which verifies", privatePath, publicPath)
			return nil
		},
	}
}
