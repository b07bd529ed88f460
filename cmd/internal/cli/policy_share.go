package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/packlock"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs/distribute"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

func policyBuildCommand(c *command) {
	c.Use, c.Short = "build PATH", "Pack a folder of checks into one file, also an OPA bundle"
	c.Example = `  mcp-checkup policy build policy --version 1.2.0 --signing-key acme.key
  mcp-checkup policy build --built-in -o built-in.tar.gz`
	var options engine.BuildOptions
	var output string
	flags := c.Flags()
	flags.VarP(filePath(&output), "output", "o", "write the pack to `FILE` (default NAME.tar.gz)")
	flags.StringVar(&options.Name, "name", "", "the pack's `NAME` (default that of its .manifest, or of its folder)")
	flags.StringVar(&options.Version, "version", "", "the pack's `VERSION` (default the revision of its .manifest)")
	flags.Var(filePath(&options.SigningKey), "signing-key", "sign with the private key in `FILE`")
	builtIn := flags.Bool("built-in", false, "build the built-in checks, to run them on stock OPA")
	c.runs(func(ctx context.Context, args []string) error {
		switch {
		case len(args) == 1 && args[0] != "" && !*builtIn:
			options.Source = args[0]
			if err := packs.BuildGoCheck(ctx, options.Source); err != nil {
				return err
			}
		case len(args) == 0 && *builtIn:
			options.Version = cmp.Or(options.Version, version.String())
		default:
			return errors.New("name one folder of checks, or pass --built-in")
		}
		archive, built, err := engine.Build(ctx, options)
		if err != nil {
			return err
		}
		output = cmp.Or(output, distribute.FileName(built.Name)+".tar.gz")
		if err := store.Write(output, archive, 0o644); err != nil {
			return err
		}
		signed := map[bool]string{true: "signed", false: "not signed"}[options.SigningKey != ""]
		return c.out.Printf("%s: %s, %d check(s), %s\n%s\n", output, report.PackLabel(built), built.Checks, signed, built.Digest)
	})
}

func policyPushCommand(c *command) {
	c.Use, c.Short = "push PACK REF", "Publish a built pack in an OCI registry"
	c.Example = "  mcp-checkup policy push acme.tar.gz oci://ghcr.io/acme/mcp-policy:1.2.0"
	var network distribute.Network
	c.addNetwork(&network)
	c.runs(func(ctx context.Context, args []string) error {
		if len(args) != 2 {
			return errors.New("name the pack and where it goes: mcp-checkup policy push PACK.tar.gz oci://HOST/REPOSITORY:TAG")
		}
		pushed, err := distribute.Push(ctx, args[0], args[1], network)
		if err != nil {
			return err
		}
		label := inert.Line(report.PackLabel(pushed.Pack))
		return c.out.Printf("%s: %s\n  manifest  %s\n  pack      %s\n", pushed.Reference, label, pushed.Manifest, pushed.Pack.Digest)
	})
}

func policyPullCommand(c *command) {
	c.Use, c.Short = "pull [SOURCE]", "Fetch a pack and lock it, or restore every locked pack"
	c.Example = `  mcp-checkup policy pull oci://ghcr.io/acme/mcp-policy:1.2.0
  mcp-checkup policy pull https://example.com/a.tar.gz --verification-key k.pub
  mcp-checkup policy pull git+https://example.com/acme/rules.git//mcp#v1.2.0
  mcp-checkup policy pull   # restore every locked pack`
	flags, options := c.Flags(), distribute.PullOptions{Lock: packlock.DefaultFile}
	var output string
	flags.VarP(filePath(&output), "output", "o", "write the pack to `FILE` (default .mcp-checkup/packs/NAME.tar.gz)")
	c.addSettings()
	c.addTrust()
	flags.Var(filePath(&options.Lock), "lock", "record the digests in `FILE` (default "+packlock.DefaultFile+")")
	flags.BoolVar(&options.Update, "update", false, "take what the source has now, and move the lock on")
	c.addNetwork(&options.Network)
	c.runs(func(ctx context.Context, args []string) error {
		c.SkipsPins = true
		policy, err := checkup.Open(ctx, &c.Options, c.out)
		if err == nil {
			options.VerificationKey, err = policy.Settings.VerificationKey(c.VerificationKey)
		}
		switch {
		case err != nil:
			return err
		case len(args) > 1:
			return errors.New("name one source, or none to restore every locked pack")
		case len(args) == 1:
			pulled, err := distribute.Pull(ctx, args[0], output, options)
			if err != nil {
				return err
			}
			return c.out.Print(describePulled(pulled))
		case output != "":
			return errors.New("--output is for one pack; name its source")
		}
		restored, err := distribute.Restore(ctx, options)
		return errors.Join(err, c.out.Print(describePulled(restored...)))
	})
}

func describePulled(all ...distribute.Pulled) string {
	var text strings.Builder
	for _, pulled := range all {
		signature := map[bool]string{true: "signature verified", false: "signature not checked"}[pulled.Pack.Verified]
		label := inert.Line(pulled.Pack.Path + ": " + report.PackLabel(pulled.Pack))
		fmt.Fprintf(&text, "%s, %s\n  source    %s\n", label, signature, pulled.Source)
		if pulled.Resolved != "" {
			fmt.Fprintf(&text, "  resolved  %s\n", pulled.Resolved)
		}
		fmt.Fprintf(&text, "  pack      %s\n", pulled.Pack.Digest)
	}
	return inert.Lines(text.String())
}

func (c *command) addNetwork(network *distribute.Network) {
	network.Timeout = distribute.DefaultTimeout
	c.Flags().BoolVar(&network.PlainHTTP, "plain-http", false, "reach a registry without TLS")
	c.Flags().Var(duration(&network.Timeout, "DURATION", network.Timeout.String()), "timeout", "time for the transfer of one pack")
}
