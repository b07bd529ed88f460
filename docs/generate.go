// Package docs holds the manual. Run "go generate ./docs" to rewrite the pages of docs/reference that come from the code.
//
// Each such page is made by a test beside the tables that it shows, so the product holds no code for it.
package docs

// The schema and the plan of the built-in checks come first, since pages are made from them.
//go:generate go generate ../sdk
//go:generate go generate ../policies

// Two packages write a part each of the page of clients, so they run one after the other.
//go:generate -command pages go test -p 1 -vet=off -run ^TestReferencePage
//go:generate pages ../cmd/internal/input/discover ../cmd/internal/input/artifacts ../cmd/internal/input/gatewayfile -rewrite-pages
//go:generate pages ../cmd/internal/checkup/settings ../cmd/internal/cli ../cmd/tools/refpage -rewrite-pages
