#include "metagraph/formats/render.h"

#include <string>
#include <tuple>

#include "metagraph/base/text.h"
#include "metagraph/formats/render_escape.h"
#include "metagraph/traversal/digraph.h"

namespace metagraph::formats {
namespace {

using traversal::Digraph;
using traversal::Flow;
using traversal::Number;

struct Node {
  std::string_view name;
  const types::Type* type = nullptr;
  Guid guid;
  Number met_as = 0;
};

// One walk, in the numbers of the drawing.
struct Side {
  Flow flow;
  Digraph arcs;                  // They point away from the start.
  std::pmr::vector<Number> cut;  // The nodes that have more, in rising order.
};

struct Drawing {
  std::pmr::vector<Node> nodes;  // In order of their names.
  Number start = 0;
  std::vector<Side> sides;
  std::string cut_note;
};

Node make_node(const types::Registry& types, const traversal::Header& header, Number met_as,
               Arena& arena) {
  const std::optional<std::string_view>& name = header.qualified_name;
  return {name ? *name : arena.copy(header.guid.to_string()), &types.at(header.type), header.guid,
          met_as};
}

Drawing read_drawing(catalog::Session& session, traversal::Adjacency& adjacency,
                     const graph::Record& start, const RenderOptions& options, Arena& arena) {
  Drawing drawing{.nodes = std::pmr::vector<Node>(&arena),
                  .cut_note = cat("cut off at max_depth ", options.max_depth)};
  std::vector<std::pair<Flow, traversal::Walk>> walks;
  graph::VertexNumbers met(arena);
  for (const Flow flow : {Flow::Upstream, Flow::Downstream}) {
    if (options.flow && options.flow != flow) continue;
    walks.emplace_back(
        flow, traversal::walk_lineage(
                  session, adjacency, {&start, 1},
                  {.flow = flow, .max_depth = options.max_depth, .with_arcs = true}, arena));
    for (const traversal::Reached& entity : walks.back().second.entities) {
      checkpoint();
      const auto [number, is_new] = met.add(entity.header->id);
      if (is_new)
        drawing.nodes.push_back(make_node(session.types(), *entity.header, number, arena));
    }
  }

  traversal::interruptible_sort(drawing.nodes, [](const Node& a, const Node& b) {
    return std::tie(a.name, a.type->name(), a.guid) < std::tie(b.name, b.type->name(), b.guid);
  });
  std::pmr::vector<Number> rank(drawing.nodes.size(), &arena);
  for (Number i = 0; i < rank.size(); ++i) rank[drawing.nodes[i].met_as] = i;
  drawing.start = rank[0];

  for (const auto& [flow, walk] : walks) {
    std::pmr::vector<Number> numbers(&arena);
    std::pmr::vector<Number> cut(&arena);
    for (const traversal::Reached& entity : walk.entities) {
      checkpoint();
      numbers.push_back(rank[met.find(entity.header->id).value()]);
      if (entity.has_more) cut.push_back(numbers.back());
    }
    traversal::interruptible_sort(cut);
    std::pmr::vector<Digraph::Pair> pairs(&arena);
    for (const traversal::Arc& arc : walk.arcs)
      pairs.emplace_back(numbers[arc.from], numbers[arc.to]);
    drawing.sides.push_back({flow, Digraph(rank.size(), pairs, arena), std::move(cut)});
  }
  return drawing;
}

class Lines {
 public:
  explicit Lines(Arena& arena) : text_(arena.make<std::pmr::string>(&arena)) {}

  template <typename... Parts>
  void add(const Parts&... parts) {
    checkpoint();
    if (!text_.empty()) text_ += '\n';
    text_ += cat(parts...);
  }
  std::string_view text() const { return text_; }

 private:
  std::pmr::string& text_;
};

// The text format.

// Deeper lines give their level as a number, or a chain would take quadratic space.
constexpr std::size_t kDeepestIndent = 24;

std::string caption(const Node& node) {
  return cat(printable(node.name), " (", node.type->name(), ')');
}

std::string indent(std::size_t level) {
  if (level <= kDeepestIndent) return std::string(level * 2, ' ');
  return cat(std::string(kDeepestIndent * 2, ' '), '[', level, "] ");
}

void write_branches(const Drawing& drawing, const Side& side, Lines& lines, Arena& arena) {
  enum class State : std::uint8_t { New, Open, Done };
  std::pmr::vector<State> states(drawing.nodes.size(), State::New, &arena);
  std::pmr::vector<std::pair<Number, std::size_t>> open(&arena);  // A node and its next successor.
  open.emplace_back(drawing.start, 0);
  states[drawing.start] = State::Open;
  while (!open.empty()) {
    const std::span<const Number> successors = side.arcs.successors(open.back().first);
    if (open.back().second == successors.size()) {
      states[open.back().first] = State::Done;
      open.pop_back();
      continue;
    }
    const Number node = successors[open.back().second++];
    std::string mark;
    if (states[node] != State::New) {
      mark = states[node] == State::Open ? " [cycle]" : " [see above]";
    } else if (std::ranges::binary_search(side.cut, node)) {
      mark = cat(" [", drawing.cut_note, ']');
    }
    lines.add(indent(open.size()), side.flow == Flow::Upstream ? "<- " : "-> ",
              caption(drawing.nodes[node]), mark);
    if (states[node] != State::New) continue;
    states[node] = State::Open;
    open.emplace_back(node, 0);
  }
}

void write_tree(const Drawing& drawing, Lines& lines, Arena& arena) {
  lines.add(caption(drawing.nodes[drawing.start]));
  for (const Side& side : drawing.sides) write_branches(drawing, side, lines, arena);
}

// Mermaid and Graphviz.

std::string node_id(Number node) { return cat('n', node + 1); }

// The node that stands for all that was cut off on this side.
std::string more_id(const Side& side) {
  return side.flow == Flow::Upstream ? "more_upstream" : "more_downstream";
}

// Arrows point the way data flows, and one that both walks crossed is drawn once.
void write_arrows(const Drawing& drawing, std::string_view arrow, Lines& lines, Arena& arena) {
  std::pmr::vector<Digraph::Pair> pairs(&arena);
  for (const Side& side : drawing.sides) {
    for (Number near = 0; near < side.arcs.size(); ++near) {
      checkpoint();
      for (const Number far : side.arcs.successors(near)) {
        pairs.push_back(side.flow == Flow::Upstream ? std::pair(far, near) : std::pair(near, far));
      }
    }
  }
  const Digraph flows(drawing.nodes.size(), pairs, arena);
  for (Number from = 0; from < flows.size(); ++from) {
    for (const Number to : flows.successors(from))
      lines.add("  ", node_id(from), arrow, node_id(to));
  }
}

void write_cut_arrows(const Side& side, std::string_view arrow, std::string_view style,
                      Lines& lines) {
  for (const Number node : side.cut) {
    if (side.flow == Flow::Upstream) {
      lines.add("  ", more_id(side), arrow, node_id(node), style);
    } else {
      lines.add("  ", node_id(node), arrow, more_id(side), style);
    }
  }
}

void write_mermaid(const Drawing& drawing, Lines& lines, Arena& arena) {
  lines.add("flowchart LR");
  for (Number i = 0; i < drawing.nodes.size(); ++i) {
    const Node& node = drawing.nodes[i];
    const bool rounded = node.type->is_process;
    lines.add("  ", node_id(i), rounded ? "([\"" : "[\"", mermaid_escaped(node.name), "<br>",
              mermaid_escaped(node.type->name()), rounded ? "\"])" : "\"]");
  }
  write_arrows(drawing, " --> ", lines, arena);
  for (const Side& side : drawing.sides) {
    if (!side.cut.empty()) lines.add("  ", more_id(side), ">\"", drawing.cut_note, "\"]");
    write_cut_arrows(side, " -.-> ", "", lines);
  }
  lines.add("  style ", node_id(drawing.start), " stroke-width:3px");
}

void write_dot(const Drawing& drawing, Lines& lines, Arena& arena) {
  lines.add("digraph lineage {");
  lines.add("  rankdir=LR");
  for (Number i = 0; i < drawing.nodes.size(); ++i) {
    const Node& node = drawing.nodes[i];
    lines.add("  ", node_id(i), " [label=\"", dot_escaped(node.name), "\\n",
              dot_escaped(node.type->name()),
              "\", shape=", node.type->is_process ? "ellipse" : "box",
              i == drawing.start ? ", penwidth=3]" : "]");
  }
  write_arrows(drawing, " -> ", lines, arena);
  for (const Side& side : drawing.sides) {
    if (!side.cut.empty()) {
      lines.add("  ", more_id(side), " [label=\"", drawing.cut_note, "\", shape=plaintext]");
    }
    write_cut_arrows(side, " -> ", " [style=dashed]", lines);
  }
  lines.add('}');
}

}  // namespace

std::string_view render(catalog::Session& session, traversal::Adjacency& adjacency,
                        const graph::Record& start, const RenderOptions& options, Arena& arena) {
  const Drawing drawing = read_drawing(session, adjacency, start, options, arena);
  Lines lines(arena);
  switch (options.format) {
    case RenderFormat::Text:
      write_tree(drawing, lines, arena);
      break;
    case RenderFormat::Mermaid:
      write_mermaid(drawing, lines, arena);
      break;
    case RenderFormat::Dot:
      write_dot(drawing, lines, arena);
      break;
  }
  return lines.text();
}

}  // namespace metagraph::formats
