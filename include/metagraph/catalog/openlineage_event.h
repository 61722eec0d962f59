// An OpenLineage event. Everything points into the caller's JSON or the call's arena.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/base/bytes.h"
#include "metagraph/base/json.h"

namespace metagraph::catalog::openlineage {

/// How events name a job or a dataset.
struct Name {
  std::string space;
  std::string name;

  /// NAME@NAMESPACE, or NAME#FIELD@NAMESPACE. A backslash goes before each \, @ and # of the name
  /// and the field, so that no two are alike. The schemes postgresql:// and jdbc:postgresql://
  /// count as postgres://.
  std::string qualified(std::string_view field = {}) const;
  /// The reverse, for one without a field.
  static Name of(std::string_view qualified);
};

struct Facet {
  std::string_view name;
  std::string_view text;  ///< JSON with sorted keys. Empty if the event deletes the facet.
};

struct Field {
  std::string_view path;  ///< The names of the fields around it and its own, joined by dots.
  std::string_view parent_path;
  std::string_view type;
  std::string_view description;
  std::int64_t position = 0;

  /// All but the path.
  std::string encoded() const;
  static Field decode(std::string_view path, Bytes encoded);
};

/// One column's part in another.
struct Dependency {
  std::string_view output_field;  ///< Empty if it bears on the whole dataset.
  std::string_view input_dataset;
  std::string_view input_field;
  std::string_view transformation;
  bool is_direct = true;  ///< Otherwise the input only filters, joins, groups or sorts.
};

/// Their order makes no difference.
std::string encode_dependencies(std::vector<Dependency> dependencies);
std::vector<Dependency> decode_dependencies(Bytes encoded);

/// What an event says of a dataset. All names are qualified.
struct Mention {
  enum class Change : std::uint8_t { None, Drop, Rename };

  std::string_view name;
  bool is_input = false;
  std::vector<std::string_view> symlinks;
  Change change = Change::None;
  std::string_view previous_name;
  std::vector<Field> fields;
  bool deletes_schema = false;
  std::optional<std::vector<Dependency>> column_lineage;
  std::vector<Facet> facets;      ///< Without the schema and the column lineage.
  std::vector<Facet> run_facets;  ///< Those that tell of this run only.
};

struct Event {
  std::int64_t time = 0;    ///< Microseconds since 1970.
  std::string_view job;     ///< Qualified. Empty in a dataset event.
  std::string_view run_id;  ///< Empty unless it is a run event.
  std::string_view state;   ///< A run event's eventType.
  std::vector<Facet> job_facets;
  std::vector<Facet> run_facets;
  std::vector<Mention> datasets;

  /// Whether it tells of what has happened, and not of what a run is trying or has failed to do.
  bool is_final() const { return run_id.empty() || state == "COMPLETE"; }
};

}  // namespace metagraph::catalog::openlineage
