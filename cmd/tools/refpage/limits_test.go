package refpage_test

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/template"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/tools/refpage"
)

func TestReferencePageOfLimits(t *testing.T) {
	packages := constants{t, map[string]map[string]ast.Expr{}}
	form, err := template.New("limits.md.tmpl").Funcs(template.FuncMap{
		"count": func(name string) string { return human.Number(packages.valueOf(name)) },
		"size":  func(name string) string { return inUnits(packages.valueOf(name), 1024, "bytes", "KiB", "MiB", "GiB") },
		"time": func(name string) string {
			return inUnits(packages.valueOf(name)/int(time.Second), 60, "seconds", "minutes")
		},
	}).ParseFiles("limits.md.tmpl")
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := form.Execute(&text, nil); err != nil {
		t.Fatal(err)
	}
	page := refpage.New("Limits", "the code's constants and `cmd/tools/refpage/limits.md.tmpl`")
	page.Add(strings.ReplaceAll(text.String(), "\r\n", "\n"))
	page.Keep(t, "limits.md")
}

func inUnits(value, step int, units ...string) string {
	for len(units) > 1 && value%step == 0 {
		value, units = value/step, units[1:]
	}
	return human.Number(value) + " " + units[0]
}

// constants reads them from the source, since most are not exported.
type constants struct {
	t        *testing.T
	byFolder map[string]map[string]ast.Expr
}

// valueOf takes a name such as engine/textfile.MaxSize.
func (c constants) valueOf(name string) int {
	folder, name, _ := strings.Cut(name, ".")
	value, _ := constant.Int64Val(c.evaluate(folder, ast.NewIdent(name)))
	return int(value)
}

func (c constants) evaluate(folder string, expression ast.Expr) constant.Value {
	switch e := expression.(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.Ident:
		if declared := c.declaredIn(folder)[e.Name]; declared != nil {
			return c.evaluate(folder, declared)
		}
	case *ast.SelectorExpr:
		if unit := map[string]time.Duration{"Second": time.Second, "Minute": time.Minute}[e.Sel.Name]; unit != 0 {
			return constant.MakeInt64(int64(unit))
		}
		return c.evaluate("engine/"+e.X.(*ast.Ident).Name, e.Sel)
	case *ast.BinaryExpr:
		left, right := c.evaluate(folder, e.X), c.evaluate(folder, e.Y)
		if bits, _ := constant.Uint64Val(right); e.Op == token.SHL {
			return constant.Shift(left, e.Op, uint(bits))
		}
		return constant.BinaryOp(left, e.Op, right)
	}
	c.t.Fatalf("%s has no constant %v that can be worked out; correct its name in limits.md.tmpl", folder, expression)
	return nil
}

func (c constants) declaredIn(folder string) map[string]ast.Expr {
	if c.byFolder[folder] != nil {
		return c.byFolder[folder]
	}
	declared := map[string]ast.Expr{}
	paths, _ := filepath.Glob(filepath.Join("../../..", folder, "*.go"))
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			c.t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if spec, isValue := node.(*ast.ValueSpec); isValue {
				for i, value := range spec.Values {
					declared[spec.Names[i].Name] = value
				}
			}
			_, isFunction := node.(*ast.FuncDecl)
			return !isFunction
		})
	}
	c.byFolder[folder] = declared
	return declared
}
