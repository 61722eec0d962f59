// The edits that plans about glossaries are made of.
#pragma once

#include <span>
#include <vector>

#include "metagraph/base/json.h"
#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/glossary.h"

namespace metagraph::catalog {

/// In all `attributes`, a key that is absent leaves its value and a null clears it.
class GlossaryEditor : public GlossaryGraph {
 public:
  explicit GlossaryEditor(Editor& editor)
      : GlossaryGraph(editor.session(), editor.graph()), editor_(editor) {}

  /// `attributes` holds the name, and for a glossary perhaps the qualified name. Throws if the
  /// name is missing, malformed or taken.
  const graph::Record& create(GlossaryKind kind, const GlossaryPlace& place,
                              json::Value attributes);

  // The steps of create(), for a plan that looks up many names at once.

  void check_name(GlossaryKind kind, std::string_view name) const;
  /// `holder`, if there is one, has the name that `item` is to get. A new item is nullptr.
  void check_is_free(const graph::Record* holder, const graph::Record* item) const;
  const graph::Record& create_unchecked(GlossaryKind kind, const GlossaryPlace& place,
                                        json::Value attributes);

  /// Also moves the item to `place`; a category takes its descendants along. The qualified name
  /// changes only with the place, whatever `attributes` says.
  void update(const graph::Record& item, const GlossaryPlace& place, json::Value attributes);

  /// Moves to the top level those children of `category` that are not among `kept`.
  void release_children(const graph::Record& category, std::span<const graph::Record* const> kept);
  /// Throws Code::CategoryOfOtherGlossary unless both are in one glossary.
  void adopt(const graph::Record& parent, const graph::Record& child);
  /// Gives these and their descendants the qualified names that fit their places.
  void requalify(std::span<const graph::Record* const> roots);

  struct Target {
    const graph::Record* far = nullptr;
    json::Value attributes;
  };
  /// Makes `targets` the only links of a field.
  void set_links(const graph::Record& holder, std::string_view field,
                 std::span<const Target> targets);

  enum class Effect : std::uint8_t { Unchanged, Created, Updated };
  struct Linked {
    const graph::Edge* edge = nullptr;
    Effect effect = Effect::Unchanged;
  };
  /// Adds one link or changes its attributes, without reading the holder's other links.
  Linked link(const graph::Record& holder, std::string_view field, const Target& target);
  /// The edges of a field that lead to `far`.
  std::vector<const graph::Edge*> edges_between(const graph::Record& holder, std::string_view field,
                                                const graph::Record& far, bool deleted = false);

 private:
  void check_parent(const graph::Record* glossary, const graph::Record& parent,
                    std::string_view child_name);
  void check_no_cycle(const graph::Record& category, const graph::Record& parent);
  void set_single(const graph::Record& holder, std::string_view field, const graph::Record* far);
  void set_attributes(const graph::Record& item, json::Value attributes);
  void announce_name_in(const graph::Record& glossary);

  Editor& editor_;
};

}  // namespace metagraph::catalog
