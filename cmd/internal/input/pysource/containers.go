package pysource

import (
	"cmp"
	"slices"
)

// items returns a new list of what a loop over v sees. It is open and empty if that is unknown.
func (r *reader) items(v value) *list {
	all := &list{open: true, born: r.tick()}
	switch v := v.(type) {
	case *list:
		all.items, all.open, all.set = slices.Clone(v.items), v.open, v.set
	case *dict:
		all.items, all.open = slices.Clone(v.keys), v.open
	case *class:
		all.items, all.open = slices.Clone(v.members), !v.isEnum()
	}
	r.spend(len(all.items))
	return all
}

func (r *reader) valuesOf(d *dict) *list {
	all := r.items(d)
	for i, key := range all.items {
		r.spendOn(key)
		all.items[i] = d.get(key)
	}
	return all
}

func (r *reader) extend(l, more *list) {
	l.items = append(l.items, more.items...)
	l.open = l.open || more.open || r.uncertainFor(l.born)
}

func (r *reader) put(d *dict, key, v value) {
	r.spendOn(key)
	if r.uncertainFor(d.born) {
		if d.open = true; d.has(key) {
			v = r.join(d.get(key), v)
		}
	}
	d.set(key, v)
}

func (r *reader) update(d *dict, with value) {
	if other, ok := with.(*dict); ok {
		for _, key := range other.keys {
			r.put(d, key, other.get(key))
		}
		d.open, d.why = d.open || other.open, cmp.Or(d.why, other.why)
		return
	}
	pairs := r.items(with)
	d.open = d.open || pairs.open
	for _, item := range pairs.items {
		if pair := r.items(item); !pair.open && len(pair.items) == 2 {
			r.put(d, pair.items[0], pair.items[1])
		} else {
			d.open = true
		}
	}
}

func (r *reader) toSet(all *list) *list {
	seen := map[value]bool{}
	all.set, all.items = true, slices.DeleteFunc(all.items, func(item value) bool {
		r.spendOn(item)
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
	return all
}

func (r *reader) slice(of, low, high value) value {
	bounds := func(size int) (from, to int, ok bool) {
		ends := [2]int{0, size}
		for i, bound := range []value{low, high} {
			switch at, isNumber := bound.(int64); {
			case isNumber && at < 0:
				ends[i] = int(max(int64(size)+at, 0))
			case isNumber:
				ends[i] = int(min(at, int64(size)))
			case bound != none{}:
				return 0, 0, false
			}
		}
		return ends[0], max(ends[0], ends[1]), true
	}
	if text, ok := of.(string); ok {
		runes := []rune(text)
		from, to, ok := bounds(len(runes))
		return unless(!ok, string(runes[from:to]))
	}
	all := r.items(of)
	from, to, ok := bounds(len(all.items))
	all.items = all.items[from:to]
	return unless(!ok || all.open, all)
}

func (r *reader) listMethod(l *list, name string, args arguments) value {
	switch name {
	case "append", "add":
		if r.extend(l, r.newList(args.at(0))); l.set {
			r.toSet(l)
		}
	case "extend", "update":
		if r.extend(l, r.items(args.at(0))); l.set {
			r.toSet(l)
		}
	case "insert":
		r.extend(l, r.newList(args.at(1)))
		l.open = true
	case "copy":
		return r.items(l)
	case "pop", "remove", "discard", "clear", "sort", "reverse":
		l.open = true
	}
	return nil
}

func (r *reader) dictMethod(d *dict, name string, args arguments) value {
	key := args.at(0)
	switch name {
	case "get", "pop", "setdefault":
		found := d.get(key)
		if !d.has(key) {
			if found = args.optional(1, "default"); d.open || !isKey(key) {
				found = r.anyOf(r.entryOf(d, key), found)
			}
		}
		switch {
		case name == "setdefault" && !d.has(key):
			r.put(d, key, args.optional(1, "default"))
		case name == "pop" && (r.uncertainFor(d.born) && d.has(key) || !isKey(key)):
			d.open = true
		case name == "pop":
			r.spend(len(d.keys))
			d.remove(key)
		}
		return found
	case "update":
		if len(args.positional) > 0 {
			r.update(d, key)
		}
		r.update(d, args.keywords)
	case "copy":
		return r.merged(d)
	case "keys":
		return r.items(d)
	case "values":
		return r.valuesOf(d)
	case "items":
		all := r.valuesOf(d)
		for i, key := range d.keys {
			all.items[i] = r.newList(key, all.items[i])
		}
		return all
	case "clear", "popitem":
		d.open = true
	}
	return nil
}

func (r *reader) deepCopy(v value) value {
	r.enter()
	defer r.leave()
	switch v := v.(type) {
	case *list:
		clone := r.items(v)
		for i, item := range clone.items {
			clone.items[i] = r.deepCopy(item)
		}
		return clone
	case *dict:
		clone := r.newDict()
		for _, key := range v.keys {
			r.put(clone, key, r.deepCopy(v.get(key)))
		}
		clone.open, clone.why = v.open, v.why
		return clone
	}
	return v
}

func (r *reader) sorted(args arguments) value {
	all := r.items(args.at(0))
	all.open, all.set = all.open || len(args.keywords.keys) > 0, false
	slices.SortStableFunc(all.items, func(a, b value) int {
		r.spendOn(a)
		first, firstOK := plain(a).(string)
		second, secondOK := plain(b).(string)
		switch less := calculate("<", a, b); {
		case firstOK && secondOK:
			return cmp.Compare(first, second)
		case less == true:
			return -1
		case less == nil:
			all.open = true
		}
		return 0
	})
	return all
}
