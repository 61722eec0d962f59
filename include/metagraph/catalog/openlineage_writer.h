// Writes the entities and edges that events report, and leaves alone what others have added.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/mutations.h"

namespace metagraph::catalog::openlineage {

/// The types of models/openlineage.json.
struct Model {
  /// Throws Code::ModelMissing.
  explicit Model(const types::Registry& types);

  const types::Type& dataset;
  const types::Type& field;
  const types::Type& job;
  const types::Type& column_lineage;
};

using Records = std::vector<const graph::Record*>;
using RecordsByName = std::map<std::string_view, const graph::Record*>;

class Writer {
 public:
  explicit Writer(Editor& editor) : editor_(editor), model_(editor.types()) {}

  Editor& editor() const { return editor_; }
  const Model& model() const { return model_; }

  /// Fetches in two batches what named() and put() need for these qualified names.
  void load_names(const types::Type& type, std::span<const std::string_view> names);
  /// The active entity of `type` or a subtype with this qualified name, or nullptr.
  const graph::Record* named(const types::Type& type, std::string_view name);
  /// The entity whose vertex has this guid_text(), in any state, or nullptr.
  const graph::Record* find(Bytes guid_text);
  Bytes guid_text(const graph::Record& record) const;
  /// A string attribute. Empty if it is not set.
  std::string_view text(const graph::Record& record, std::string_view attribute) const;
  /// The far ends of an attribute's active edges, or of its deleted ones.
  Records linked(const graph::Record& holder, std::string_view attribute, bool deleted = false);
  /// Those of the active ones that no event has linked there.
  std::set<graph::VertexId> added(const graph::Record& holder, std::string_view attribute);
  /// The active entities that `owner` has in `attribute`, by their attribute `key`.
  RecordsByName parts(const graph::Record& owner, std::string_view attribute, std::string_view key);
  /// The entities that `owner` is to have under the `wanted` keys, as far as they exist: active
  /// ones, or else those deleted last. It retires the other active ones, except those that others
  /// have added, which are in the result too.
  RecordsByName keep_parts(const graph::Record& owner, std::string_view attribute,
                           std::string_view key, const std::set<std::string_view>& wanted);

  /// Stands for the present state of `owner` and its parts in `attribute`.
  std::string state_of(const graph::Record& owner, std::string_view attribute);

  /// Gives `stored`, or else a new entity, the attributes. A deleted one comes back, with the edges
  /// that others had made. Another that has the qualified name is merged into it by finish(),
  /// unless that one is renamed or retired by then.
  const graph::Record& put(const types::Type& type, const graph::Record* stored,
                           json::Value attributes);
  enum class Others : bool { Stay, Go };
  /// Adds the edges to `targets` that are missing. Only others that events made can go, and
  /// their blocks pass to the edge to their heir.
  void link(const graph::Record& holder, std::string_view attribute, const Records& targets,
            Others others);
  /// Moves what others have added to `from` over to `to`, as far as it fits there.
  void hand_over(const graph::Record& from, const graph::Record& to);
  /// The entity that hand_over() was given for it, or else itself.
  graph::VertexId heir_of(graph::VertexId id) const;
  /// Warns of what others have added to a field for which `dataset` has no counterpart.
  void abandon(const graph::Record& field, const graph::Record& dataset);
  /// finish() deletes it.
  void retire(const graph::Record& record) { retired_.insert(record.id); }

  Mutations finish();
  /// What merges could not hand over.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  struct Displaced {
    const graph::Record* holder;
    const graph::Record* successor;
  };

  const types::Attribute& attribute_of(const graph::Record& record, std::string_view name) const;
  void save(graph::Record record);
  void warn(const graph::Record& from, const graph::Record& to, std::span<const std::string> left);

  Editor& editor_;
  Model model_;
  std::set<graph::VertexId> retired_;
  std::vector<Displaced> displaced_;
  std::map<graph::VertexId, graph::VertexId> heirs_;
  std::vector<std::string> warnings_;
};

}  // namespace metagraph::catalog::openlineage
