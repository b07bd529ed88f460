package configedit

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

var (
	errAbsent   = errors.New("the file does not have it; scan again, or make the change by hand")
	errNoList   = errors.New("it is not a list; make it one")
	errNoObject = errors.New("a value above it is not an object; make it one")
)

// document turns an edit into splices, and says what the text should mean after them. The first error stops all later splices.
type document struct {
	format format
	text   string
	isCRLF bool
	err    error
}

func (d *document) splice(do func() (string, error)) {
	if d.err != nil {
		return
	}
	// A splice copies the line breaks that remain in the text, and there may be none.
	if d.text, d.err = do(); d.isCRLF && !strings.Contains(d.text, "\r\n") {
		d.text = strings.ReplaceAll(d.text, "\n", "\r\n")
	}
}

func (d *document) fail(err error) any {
	if d.err == nil {
		d.err = err
	}
	return nil
}

func (d *document) set(at path, value jsontext.Value) {
	d.splice(func() (string, error) { return d.format.set(d.text, at, value) })
}

func (d *document) rename(at path, key string) {
	d.splice(func() (string, error) { return d.format.rename(d.text, at, key) })
}

func (d *document) remove(at path) {
	d.splice(func() (string, error) { return d.format.remove(d.text, at) })
}

func (d *document) insert(at path, after string, added member) {
	d.splice(func() (string, error) { return d.format.insert(d.text, at, after, added) })
}

func (d *document) extend(at path, atStart bool, values []jsontext.Value) {
	if len(values) > 0 {
		d.splice(func() (string, error) { return d.format.extend(d.text, at, atStart, values) })
	}
}

func removesMember(edit discover.Edit) bool { return edit.Replace != nil && len(edit.Replace) == 0 }

// apply follows the rest of the edit's path from a value, and returns what that value becomes.
func (d *document) apply(old any, at path, rest []string, edit discover.Edit) any {
	if len(rest) == 0 {
		return d.change(old, at, edit)
	}
	switch holder := open(old).(type) {
	case nil:
		if made := d.create(rest, edit); made != nil {
			d.set(at, made)
			return made
		}
		return old
	case object:
		return d.applyInObject(maps.Clone(holder), at, rest, edit)
	case []any:
		i := slices.IndexFunc(holder, func(element any) bool {
			named, _ := open(element).(object)
			return equal(named["name"], rest[0])
		})
		switch holder = slices.Clone(holder); {
		case i < 0 && d.create(rest, edit) != nil:
			return d.fail(errAbsent)
		case i < 0:
		case len(rest) == 1 && removesMember(edit):
			d.remove(at.element(i))
			return slices.Delete(holder, i, i+1)
		default:
			holder[i] = d.apply(holder[i], at.element(i), rest[1:], edit)
		}
		return holder
	}
	if d.create(rest, edit) != nil {
		return d.fail(errNoObject)
	}
	return old
}

func (d *document) applyInObject(holder object, at path, rest []string, edit discover.Edit) any {
	key := rest[0]
	switch old, isThere := holder[key]; {
	case !isThere:
		if made := d.create(rest[1:], edit); made != nil {
			d.insert(at, "", member{key, made})
			holder[key] = made
		}
	case len(rest) == 1 && edit.Rename == key && key != "":
	case len(rest) == 1 && edit.Rename != "":
		if _, isTaken := holder[edit.Rename]; isTaken {
			return d.fail(fmt.Errorf("%q stands beside it already; merge the two by hand", edit.Rename))
		}
		d.rename(at.member(key), edit.Rename)
		delete(holder, key)
		holder[edit.Rename] = old
	case len(rest) == 1 && edit.Replace != nil:
		d.replace(holder, at, key, edit.Replace)
	default:
		holder[key] = d.apply(old, at.member(key), rest[1:], edit)
	}
	return holder
}

// create returns the value that an edit makes where there is none, inside objects with these keys. It is nil if the edit makes nothing.
func (d *document) create(keys []string, edit discover.Edit) (made jsontext.Value) {
	switch {
	case edit.Set != nil:
		made = d.valid(edit.Set)
	case len(edit.Add) > 0:
		made = listValue(d.missing(nil, edit.Add))
	case edit.Rename != "" || edit.Prepend != nil || len(edit.Replace) > 0 || edit.Substitute != nil:
		d.fail(errAbsent)
		return nil
	default:
		return nil
	}
	for _, key := range slices.Backward(keys) {
		made = jsontext.Value("{" + quote(key) + ":" + string(made) + "}")
	}
	return made
}

func (d *document) valid(value jsontext.Value) jsontext.Value {
	if value = value.Clone(); !value.IsValid() || value.Compact() != nil {
		d.fail(errors.New("the new value is not valid JSON; make the change by hand"))
		return jsontext.Value("null")
	}
	return value
}

// missing returns the values that the list lacks, each once.
func (d *document) missing(list []any, values []jsontext.Value) (missing []jsontext.Value) {
	list = mapEach(list, open)
	for _, value := range mapEach(values, d.valid) {
		if opened := open(value); !has(list, opened) {
			list, missing = append(list, opened), append(missing, value)
		}
	}
	return missing
}

func has(list []any, value any) bool {
	return slices.ContainsFunc(list, func(element any) bool { return equal(element, value) })
}

func (d *document) replace(holder object, at path, key string, members []discover.Member) {
	stays := slices.ContainsFunc(members, func(m discover.Member) bool { return m.Key == key })
	after := key
	for _, m := range members {
		value := textValue(m.Text)
		if m.List != nil {
			value = listValue(textValues(m.List))
		}
		switch old, isThere := holder[m.Key]; {
		case isThere:
			d.reconcile(old, at.member(m.Key), value)
		case !stays:
			// The new member takes over the old member's line, with its comments.
			d.rename(at.member(key), m.Key)
			d.reconcile(holder[key], at.member(m.Key), value)
			delete(holder, key)
			stays = true
		default:
			d.insert(at, after, member{m.Key, value})
		}
		holder[m.Key], after = value, m.Key
	}
	if !stays {
		d.remove(at.member(key))
		delete(holder, key)
	}
}

// change makes an edit of the value itself.
func (d *document) change(old any, at path, edit discover.Edit) any {
	list, isList := open(old).([]any)
	switch {
	case edit.Rename != "" || edit.Replace != nil:
		return d.fail(errNoObject)
	case edit.Set != nil:
		return d.override(old, at, d.valid(edit.Set))
	case edit.Substitute != nil:
		return d.substitute(old, at, edit.Substitute)
	case len(edit.Add) > 0 && open(old) == nil:
		made := d.create(nil, edit)
		d.set(at, made)
		return made
	case !isList && open(old) != nil && len(edit.Remove) > 0, !isList && len(edit.Add)+len(edit.Prepend) > 0:
		return d.fail(errNoList)
	case !isList:
		return old
	case edit.Prepend != nil:
		d.extend(at, true, textValues(edit.Prepend))
		return slices.Concat(meanings(textValues(edit.Prepend)), list)
	case edit.Add != nil:
		added := d.missing(list, edit.Add)
		d.extend(at, false, added)
		return slices.Concat(list, meanings(added))
	}
	unwanted := mapEach(meanings(mapEach(edit.Remove, d.valid)), open)
	list = slices.Clone(list)
	for i, element := range slices.Backward(list) {
		if has(unwanted, open(element)) {
			d.remove(at.element(i))
			list = slices.Delete(list, i, i+1)
		}
	}
	return list
}

// override sets a value, and gives an entry its own member where it inherits one through a YAML merge.
func (d *document) override(old any, at path, value jsontext.Value) any {
	before := d.text
	if d.reconcile(old, at, value); errors.Is(d.err, errNotFound) && len(at) > 0 && at.last().index < 0 {
		d.text, d.err = before, nil
		d.insert(at.parent(), "", member{at.last().key, value})
	}
	return value
}

func (d *document) substitute(old any, at path, change func(string) string) any {
	switch value := open(old).(type) {
	case object:
		changed := object{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			changed[key] = d.substitute(value[key], at.member(key), change)
		}
		return changed
	case []any:
		changed := make([]any, len(value))
		for i := range value {
			changed[i] = d.substitute(value[i], at.element(i), change)
		}
		return changed
	case string:
		if changed := change(value); changed != value {
			d.set(at, textValue(changed))
			return changed
		}
	}
	return old
}

// reconcile sets a value by editing only the parts that differ, so that the others keep their spelling and comments.
func (d *document) reconcile(old any, at path, value jsontext.Value) {
	members, isObject := open(old).(object)
	list, isList := open(old).([]any)
	switch {
	case equal(old, value):
	case isObject && value.Kind() == '{':
		left := maps.Clone(members)
		for _, m := range membersOf(value) {
			if below, isThere := members[m.key]; isThere {
				d.reconcile(below, at.member(m.key), m.value)
			} else {
				d.insert(at, "", m)
			}
			delete(left, m.key)
		}
		for _, key := range slices.Sorted(maps.Keys(left)) {
			d.remove(at.member(key))
		}
	case isList && value.Kind() == '[':
		d.reconcileList(list, at, valuesOf(membersOf(value)))
	default:
		d.set(at, value)
	}
}

func (d *document) reconcileList(list []any, at path, values []jsontext.Value) {
	if len(list) == len(values) {
		for i := range list {
			d.reconcile(list[i], at.element(i), values[i])
		}
		return
	}
	var gone []int
	for i, element := range list {
		if len(values) > 0 && equal(element, values[0]) {
			values = values[1:]
		} else {
			gone = append(gone, i)
		}
	}
	d.extend(at, false, values) // first, while the list still shows its layout
	for _, i := range slices.Backward(gone) {
		d.remove(at.element(i))
	}
}
