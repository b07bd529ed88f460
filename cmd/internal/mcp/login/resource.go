package login

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const wellKnownResource = "/.well-known/oauth-protected-resource"

// findResource returns the name that a server publishes for itself, and where. With no metadata, its address is its name.
// The SDK would accept only the exact address, while a provider accepts only the published name.
func findResource(ctx context.Context, server *url.URL, challenges []string) (resource *url.URL, metadata string, err error) {
	asked := withoutQuery(server)
	var refusal error
	for _, place := range metadataPlaces(asked, challenges) {
		published, isFound := publishedAt(ctx, place, asked.String())
		if !isFound {
			continue
		}
		if resource, err := url.Parse(published); err == nil && covers(resource, server) {
			return resource, place, nil
		}
		refusal = cmp.Or(refusal, fmt.Errorf("its OAuth metadata is for another resource, %.200q; "+
			"use that address if it is the server that you mean, or tell the server's owner", published))
	}
	return asked, "", refusal
}

// withoutQuery keeps a key from the authorization server and the browser's history.
func withoutQuery(address *url.URL) *url.URL {
	bare := *address
	bare.RawQuery = ""
	return &bare
}

func metadataPlaces(server *url.URL, headers []string) (places []string) {
	challenges, _ := oauthex.ParseWWWAuthenticate(headers)
	for _, challenge := range challenges {
		if place := challenge.Params["resource_metadata"]; place != "" && challenge.Scheme == "bearer" {
			places = append(places, place)
		}
	}
	root, path := server.Scheme+"://"+server.Host+wellKnownResource, server.EscapedPath()
	return slices.Compact(append(places, root+cmp.Or(path, "/"), root+strings.TrimSuffix(path, "/"), root))
}

// publishedAt asks through the SDK, whose client stays off private addresses. The SDK names a different resource only in its error.
func publishedAt(ctx context.Context, place, expected string) (resource string, isFound bool) {
	_, err := oauthex.GetProtectedResourceMetadata(ctx, place, expected, nil)
	if err == nil {
		return expected, true
	}
	_, rest, _ := strings.Cut(err.Error(), "got metadata resource ")
	_, _ = fmt.Sscanf(rest, "%q", &resource)
	return resource, resource != ""
}

// covers reports whether a resource is the server, or a path above it on its origin. A token for any other would be a stranger's.
func covers(resource, server *url.URL) bool {
	origin := func(address *url.URL) string {
		port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
		return strings.ToLower(address.Scheme + " " + address.Hostname() + " " + port)
	}
	folder := func(address *url.URL) string { return strings.TrimSuffix(address.EscapedPath(), "/") + "/" }
	return origin(resource) == origin(server) && strings.HasPrefix(folder(server), folder(resource)) &&
		resource.User == nil && resource.Fragment == "" && (resource.RawQuery == "" || resource.RawQuery == server.RawQuery)
}
