package formats

// Section is a heading and what follows it.
type Section struct {
	Title, Remark string
	Blocks        []Block
}

// Block has one of its fields.
type Block struct {
	Paragraph []Cell
	Table     *Table
	// Code is for the user to copy.
	Code string
}

// Table has its sums in Foot, where sorting leaves them.
type Table struct {
	Columns    []Column
	Rows, Foot []Row
}

// Column may have no title.
type Column struct {
	Title    string
	IsNumber bool
}

// Row has a cell for each column, and notes on its first.
type Row struct{ Cells, Notes []Cell }

// Cell is a piece of text.
type Cell struct {
	Text   string
	Tone   Tone
	Strong bool
	// Bar is above 0, and at most 1, if the text is a bar of block characters.
	Bar float64
}
