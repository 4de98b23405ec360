package state

import (
	"go/token"
	"unsafe"
)

// A Kind is what a node holds.
type Kind uint8

// The kinds. Those up to Picture have their value in Bits.
const (
	Nil      Kind = iota
	Opaque        // not state
	Bool          //
	Int           //
	Uint          //
	Float32       // widened to 64 bits
	Float64       //
	Presence      // of a function or a channel
	Instant       // Unix nanoseconds
	Picture       // a Fingerprinter's hash
	String        // in Text
	Bytes         // in Text
	List          // its elements are the children
	Map           // keys and values alternate in the children
	Struct        // Bits is its index in Graph.Structs
	Boxed         // in an interface: Text is its type, and the value its child
)

// A Graph is a copy of the state. A pointer is the node that it points to, so
// there may be cycles. The first node is the struct of the roots.
type Graph struct {
	Nodes   []Node
	Structs []StructInfo
}

// A Node is a value.
type Node struct {
	Kind     Kind
	Bits     uint64
	Text     string
	Children []int32
}

// A StructInfo names the children of the nodes of one struct type.
type StructInfo struct {
	Name   string
	Fields []FieldInfo
}

// A FieldInfo names a field, as it is compared and as it is declared.
type FieldInfo struct {
	Name     string
	Embedded bool
	Owner    string // the declaring type, such as main.Motion; empty for a root
	Declared string
	Private  bool // it is an unexported field of a library
}

type grapher struct {
	*Walker
	graph   Graph
	nodes   map[object]int32
	pending []object
	structs map[*plan]uint64
}

// Graph copies the state.
func (w *Walker) Graph() *Graph {
	w.walks++
	g := grapher{Walker: w, nodes: map[object]int32{}, structs: map[*plan]uint64{}}
	g.shared(object{w.rootPlan(), nil})
	for len(g.pending) > 0 {
		o := g.pending[0]
		g.pending = g.pending[1:]
		node := g.describe(o.plan, o.at)
		g.graph.Nodes[g.nodes[o]] = node
	}
	return &g.graph
}

// shared returns the one node of an object, which is filled in later.
func (g *grapher) shared(o object) int32 {
	n, ok := g.nodes[o]
	if !ok {
		n = g.add(Node{})
		g.nodes[o] = n
		g.pending = append(g.pending, o)
	}
	return n
}

func (g *grapher) add(node Node) int32 {
	g.graph.Nodes = append(g.graph.Nodes, node)
	return int32(len(g.graph.Nodes) - 1)
}

func (g *grapher) visit(p *plan, at unsafe.Pointer) int32 {
	if p.class == record && !p.isLight() {
		// Something may point to it as well.
		return g.shared(object{p, at})
	}
	if p.isUnboxed() {
		if inner, at := g.unbox(p, at); inner != nil {
			return g.visit(inner, at)
		}
	}
	if p.class != pointer && p.class != table {
		return g.add(g.describe(p, at))
	}
	switch target := *(*unsafe.Pointer)(at); {
	case p.class == table:
		return g.shared(object{p, target})
	case target == nil:
		return g.add(Node{Kind: Nil})
	case p.elem.isLight() || p.elem.class == pointer && p.elem != p || p.elem.class == table:
		return g.visit(p.elem, target)
	default:
		return g.shared(object{p.elem, target})
	}
}

// describe makes the node of a value. For a map, at is the map itself.
func (g *grapher) describe(p *plan, at unsafe.Pointer) (node Node) {
	switch p.class {
	case scalar:
		return Node{Kind: p.kind, Bits: p.bits(at)}
	case text:
		return Node{Kind: String, Text: g.text(p, at)}
	case byteString:
		return Node{Kind: Bytes, Text: string(p.bytes(at))}
	case box:
		if inner, at := g.unbox(p, at); inner != nil {
			node = Node{Kind: Boxed, Text: inner.label, Children: []int32{g.visit(inner, at)}}
		}
	case list:
		node.Kind = List
		first, n := p.elements(at)
		for i := range uintptr(n) {
			node.Children = append(node.Children, g.visit(p.elem, unsafe.Add(first, i*p.elem.size)))
		}
	case table:
		node.Kind = Map
		for _, e := range g.entries(object{p, at}) {
			node.Children = append(node.Children, g.visit(p.key, e.key), g.visit(p.elem, e.value))
		}
	case record:
		node = Node{Kind: Struct, Bits: g.structIndex(p), Children: make([]int32, len(p.fields))}
		for i := range p.fields {
			node.Children[i] = g.visit(p.fields[i].plan, p.fields[i].address(at))
		}
	default:
		node.Kind = Opaque
	}
	return node
}

func (g *grapher) structIndex(p *plan) uint64 {
	if i, ok := g.structs[p]; ok {
		return i
	}
	var info StructInfo
	if p.typ != nil {
		info.Name = p.typ.String()
	}
	for _, f := range p.fields {
		field := FieldInfo{Name: f.name, Embedded: f.embedded, Declared: f.member.name}
		if f.owner != nil {
			field.Owner = f.owner.String()
			field.Private = f.owner.PkgPath() != "" && !g.own[f.owner.PkgPath()] && !token.IsExported(f.member.name)
		}
		info.Fields = append(info.Fields, field)
	}
	g.structs[p] = uint64(len(g.graph.Structs))
	g.graph.Structs = append(g.graph.Structs, info)
	return g.structs[p]
}
