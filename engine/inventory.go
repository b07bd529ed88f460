package engine

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/measure"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// NewInventory measures the sources and masks their secrets. The same sources give the same inventory.
// A server whose surface is unreadable or passes a limit gets the status "failed"; the others are not affected.
func NewInventory(sources []Source, labels map[string]string) *sdk.Inventory {
	return new(Survey).Inventory(sources, labels)
}

// Survey makes an inventory of servers that answer one by one, so that the quick ones are measured while the slow ones start.
// The zero value is ready, and serves for one inventory.
type Survey struct {
	measured sync.Map     // a builder for each position
	size     atomic.Int64 // of the tools so far
}

// Add measures the source that will stand at this position, and that may then change only in its releases and its conduct.
// Several goroutines may call it at once.
func (s *Survey) Add(position int, source Source) { s.measured.Store(position, s.measure(source)) }

// keptSize is the JSON of about 2,000 tools. For those beyond it, memory counts for more than the time to parse them twice.
const keptSize = 4 << 20

func (s *Survey) measure(source Source) *measure.Builder {
	builder := newBuilder(source)
	if s.size.Add(int64(sizeOf(source))) > keptSize {
		builder.Shrink()
	}
	return builder
}

func sizeOf(source Source) (size int) {
	if source.Surface != nil {
		for _, tool := range source.Surface.Tools {
			size += len(tool)
		}
	}
	return size
}

// Inventory returns what [NewInventory] does. It measures the sources that were not added.
func (s *Survey) Inventory(sources []Source, labels map[string]string) *sdk.Inventory {
	inventory := &sdk.Inventory{
		Version: sdk.InventoryVersion,
		Labels:  map[string]string{},
		Facts:   []string{sdk.FactText},
		Servers: make([]sdk.Server, len(sources)),
	}
	maps.Copy(inventory.Labels, labels)

	builders := make([]*measure.Builder, len(sources))
	parallel.Each(len(sources), func(i int) {
		if builder, isMeasured := s.measured.LoadAndDelete(i); isMeasured {
			builders[i] = builder.(*measure.Builder)
		} else {
			builders[i] = s.measure(sources[i])
		}
	})
	owners := measure.IndexTools(builders)
	order := largestFirst(sources)
	parallel.Each(len(sources), func(turn int) {
		i := order[turn]
		server, masker := builders[i].Finish(owners), cmp.Or(sources[i].Masker, &mask.Masker{})
		server.Releases, server.Conduct = maskedReleases(sources[i].Releases, masker), maskedConduct(sources[i].Conduct, masker)
		inventory.Servers[i], builders[i] = server, nil
	})
	inventory.Facts = append(factsOfPackages(inventory.Servers), inventory.Facts...)
	return inventory
}

// largestFirst orders the positions so that no processor is left alone with a large server at the end.
func largestFirst(sources []Source) []int {
	order, sizes := make([]int, len(sources)), make([]int, len(sources))
	for i, source := range sources {
		order[i], sizes[i] = i, sizeOf(source)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	return order
}

// ReadResult masks the text of a result, and fills in what is found in it. The masker may be nil.
// It fails if the text passes a limit, as nothing is known of it then.
func ReadResult(result *sdk.CallResult, masker *mask.Masker) error {
	facts := measure.ReadText(result.Text, cmp.Or(masker, &mask.Masker{}))
	result.Text, result.Passages, result.Hidden = facts.Instructions, facts.Passages, facts.Hidden
	if facts.Error != "" {
		return errors.New(facts.Error)
	}
	return nil
}

func newBuilder(source Source) *measure.Builder {
	masker := source.Masker
	if masker == nil {
		masker = &mask.Masker{}
	}
	clients := slices.Clone(source.Clients)
	if len(clients) == 0 {
		clients = []string{namedClient}
	}
	builder := measure.NewBuilder(source.Name, source.Transport, clients, source.Config, masker)
	files := make([]measure.Written, len(source.Written))
	for i, written := range source.Written {
		files[i] = measure.Written(written)
	}
	builder.NoteWritten(files)
	for _, warning := range source.Warnings {
		builder.Warn(warning)
	}
	if source.Surface == nil {
		builder.Fail(source.Status, source.Error)
	} else if err := builder.Measure(measure.Surface(*source.Surface)); err != nil {
		builder.Fail(sdk.StatusFailed, err.Error())
	}
	if code := source.Code; code != nil {
		builder.AddCode(code.Files, code.Origins, code.Places, code.Gaps)
	}
	return builder
}
