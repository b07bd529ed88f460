// Package syntax parses Python up to 3.14 into the tree that a reader of declarations needs.
// It accepts some programs that Python rejects. Its work is linear in the text, and its errors never quote it.
package syntax

// File is a parsed module.
type File struct {
	Body []Stmt
	// Attributes are all those in Body, at any depth.
	Attributes []*Attribute
}

// Expr is one of the expression types below. A part that is left out is nil.
type Expr interface{ expr() }

// Stmt is one of the statement types below.
type Stmt interface{ stmt() }

type (
	// Name is an identifier, or None, True, False or "...".
	Name struct{ ID string }
	// Number is a numeric literal as it is written.
	Number struct{ Text string }
	// String is adjacent literals and f-strings, with their escapes decoded.
	String struct{ Parts []Part }
	// Attribute is Of.Name.
	Attribute struct {
		Of   Expr
		Name string
		Line int
		// Called is set if a call follows, and Decorates if it or that call is a decorator.
		Called, Decorates bool
	}
	// Subscript is Of[Index].
	Subscript struct{ Of, Index Expr }
	// Slice is Low:High:Step.
	Slice struct{ Low, High, Step Expr }
	// Call is Func(Args).
	Call struct {
		Func Expr
		Args []Argument
		Line int
	}
	// Unary is a prefix operator, including await, yield and the star that unpacks.
	Unary struct {
		Op string
		Of Expr
	}
	// Binary is an infix operator, including comparisons, "and", "or" and ":=".
	Binary struct {
		Op          string
		Left, Right Expr
	}
	// Conditional is Then if Test else Else.
	Conditional struct{ Test, Then, Else Expr }
	// Sequence is a list, tuple or set, by its opening Bracket.
	Sequence struct {
		Bracket byte
		Items   []Expr
	}
	// Dict is a dictionary display. A nil key unpacks its value.
	Dict struct{ Keys, Values []Expr }
	// Comprehension builds a dictionary if it has a Key, or else a sequence.
	Comprehension struct {
		Bracket   byte
		Key, Item Expr
		Clauses   []Clause
	}
	// Opaque is a literal that is not text: bytes or a t-string.
	Opaque struct{}
)

// Part is literal Text or, with a Value, a field of an f-string whose source is Text.
type Part struct {
	Text       string
	Value      Expr
	Conversion string
	HasFormat  bool
}

// Argument has a keyword as its Name, or "*" or "**", or none.
type Argument struct {
	Name  string
	Value Expr
}

// Clause is "for Target in Of", or "if Of" without a Target.
type Clause struct{ Target, Of Expr }

// Parameter belongs to a function. Stars is 1 for *args and 2 for **kwargs.
type Parameter struct {
	Name                string
	Stars               int
	KeywordOnly         bool
	Annotation, Default Expr
}

// Decorator is an expression after "@".
type Decorator struct {
	Value Expr
	Line  int
}

// Alias is an imported Name, bound As another if that is set.
type Alias struct{ Name, As string }

type (
	// Function is a def, or as an expression a lambda.
	Function struct {
		Name       string
		Line       int
		Decorators []Decorator
		Parameters []Parameter
		Body       []Stmt
		// Mentions lists the identifiers in the body, attributes with their dot.
		Mentions []string
		Yields   bool
	}
	// Class is a class statement.
	Class struct {
		Name       string
		Line       int
		Decorators []Decorator
		Bases      []Argument
		Body       []Stmt
	}
	// Assign has no Targets when it is a bare expression, and no Value when it only annotates.
	Assign struct {
		Targets           []Expr
		Op                string // "+" in "+="
		Annotation, Value Expr
	}
	// TypeAlias is "type Name = Value".
	TypeAlias struct {
		Name  string
		Value Expr
	}
	// Import is "import Names", or with From "from Module import Names". Level counts leading dots.
	Import struct {
		From   bool
		Level  int
		Module string
		Names  []Alias
	}
	// If also stands for each case of a match, with an Opaque test.
	If struct {
		Test       Expr
		Body, Else []Stmt
	}
	// Loop is "for Target in Of", or "while Of" without a Target.
	Loop struct {
		Target, Of Expr
		Body, Else []Stmt
	}
	// Try holds its else block at the end of Body.
	Try struct {
		Body, Finally []Stmt
		Handlers      [][]Stmt
	}
	// With holds each "Of as Target".
	With struct {
		Items []Clause
		Body  []Stmt
	}
	// Simple is a statement that opens with a Keyword such as return, raise, del, global or pass.
	Simple struct {
		Keyword string
		Value   Expr
	}
)

func (*Name) expr()          {}
func (*Number) expr()        {}
func (*String) expr()        {}
func (*Attribute) expr()     {}
func (*Subscript) expr()     {}
func (*Slice) expr()         {}
func (*Call) expr()          {}
func (*Unary) expr()         {}
func (*Binary) expr()        {}
func (*Conditional) expr()   {}
func (*Sequence) expr()      {}
func (*Dict) expr()          {}
func (*Comprehension) expr() {}
func (*Opaque) expr()        {}
func (*Function) expr()      {}

func (*Function) stmt()  {}
func (*Class) stmt()     {}
func (*Assign) stmt()    {}
func (*TypeAlias) stmt() {}
func (*Import) stmt()    {}
func (*If) stmt()        {}
func (*Loop) stmt()      {}
func (*Try) stmt()       {}
func (*With) stmt()      {}
func (*Simple) stmt()    {}
